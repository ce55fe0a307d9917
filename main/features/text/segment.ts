// Where a text can be cut without changing how it is drawn.

/** Thai, Lao, Tibetan, Myanmar, Khmer, Chinese and Japanese put no spaces between words. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3000-\u9fff]/;
/** This matches a letter that joins the one after it. The Arabic letters that never do, such as alef, are left out. */
const JOINS_NEXT = /^(?![آ-إاةد-زو])(?=\p{L})[\u0620-\u08ff\u1820-\u18af\p{sc=Adlm}]/u;

let wordSegmenter: Intl.Segmenter | undefined;
let graphemeSegmenter: Intl.Segmenter | undefined;

/** Cuts a text into words and the white space between them. Punctuation stays with its word. */
export function wordsOf(text: string): string[] {
  wordSegmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  return (text.match(/[ \t\n]+|\s|\S+/g) ?? []).flatMap((chunk) => {
    if (!UNSPACED.test(chunk)) return chunk;
    const words: string[] = [];
    let hasLetters = false;
    for (const { segment } of wordSegmenter!.segment(chunk)) {
      // Firefox's own `isWordLike` is false for some Japanese words.
      const isWordLike = /[\p{L}\p{N}]/u.test(segment);
      const opens = isWordLike || /[\p{Ps}\p{Pi}]/u.test(segment);
      words.push((opens && hasLetters ? '' : (words.pop() ?? '')) + segment);
      if (opens) hasLetters = isWordLike;
    }
    return words;
  });
}

/** Cuts a word into graphemes. Letters that are joined stay together, and a soft hyphen stays with its letter. */
export function charsOf(word: string): string[] {
  const chars: string[] = [];
  let previous = '';
  for (const { segment } of (graphemeSegmenter ??= new Intl.Segmenter()).segment(word)) {
    const isJoined = JOINS_NEXT.test(previous) && /\p{L}/u.test(segment);
    chars.push((isJoined || /^\p{Cf}/u.test(segment) ? (chars.pop() ?? '') : '') + segment);
    previous = segment;
  }
  return chars;
}
