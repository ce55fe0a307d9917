// Texts that real pages have. Each is the inside of a block that is 300 px wide, with `#it` as the element to split.

const PROSE = 'AVATAR To Wave, the office staff finally found a very quiet way to travel by water.';
const PICTURE = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'%3E%3Ccircle cx='9' cy='9' r='9'/%3E%3C/svg%3E`;
const p = (html: string, style = '', more = '') =>
  `<p id="it" style="${style}" ${more}>${html}</p>`;

export const SAMPLES: Record<string, string> = {
  'a kerned heading': `<h1 id="it" style="font-size:41px;width:max-content">AVATAR To Wave, Type office</h1>`,
  'an inline element': `<p>Before it, <span id="it">${PROSE}</span> And after.</p>`,
  prose: p(`\n    ${PROSE}\n    ${PROSE}\n  `),
  'centred text': p(PROSE, 'text-align:center'),
  'justified text': p(`${PROSE} <u>Some more</u>, and more.`, 'text-align:justify;text-indent:2em'),
  'balanced text': p(PROSE, 'text-wrap:balance'),
  'tight lines': p(PROSE, 'line-height:.7'),
  'spaced capitals': p(PROSE, 'letter-spacing:.1em;word-spacing:4px;text-transform:uppercase'),
  'capitalized words': p(`"don't" un<b>believ</b>ably mix it`, 'text-transform:capitalize'),
  'kept white space': p(
    `  one  two\tthree\n\n   ${PROSE}  \nend`,
    'white-space:pre-wrap;text-align:right',
  ),
  'breaks and fixed spaces': p(
    'One<br>two <em>three<br><br>four</em> five is worth just 10&nbsp;000&nbsp;km now',
  ),
  hyphens: p(
    'A well-known state-of-the-art extra&shy;ordi&shy;narily incom&shy;pre&shy;hen&shy;sible thing',
    'width:150px',
  ),
  'a word that is too long': p(
    'See Donaudampfschifffahrtsgesellschaftskapitän now',
    'overflow-wrap:anywhere',
  ),
  'a word that overflows': p(
    'Donaudampfschifffahrtsgesellschaftskapitän or <i>Rindfleischetikettierungsüberwachung</i>',
  ),
  'a link and its comma': p(
    'The quick brown fox saw <a href="#it">it</a>!!!!! And then <b>it </b> ran.',
  ),
  'spaces between markup': p(
    '\n <b>Extraordinarily</b> <i>incomprehensible</i> responsibilities <a href="#it">\n  notwithstanding\n</a>\n',
  ),
  'markup across lines': p(
    'Read <a href="#terms">the terms <b>and all of the many</b> conditions</a>, then <em>think of x<sup>2</sup> and <a href="#more">H<sub>2</sub>O</a> for a good long while</em>.',
  ),
  'padded markup': p(
    'Call <code style="padding:0 6px;background:#fd8">one function after another function</code> here',
    'text-align:center',
  ),
  pictures: p(
    `A <img alt="dot" width="18" height="40" src="${PICTURE}"> and a <svg width="90" height="12"><text y="12">drawn</text></svg> and <button>a button</button> follow.`,
  ),
  'a float': p(`<span style="float:left;width:90px;height:40px"></span>${PROSE}`),
  'nested blocks': `<div id="it">Loose text\n<h2>A heading that wraps around</h2>\n<ul><li>One item that is long enough to wrap</li>\n<li>Two</li></ul>The end</div>`,
  'a flex container': `<div id="it" style="display:flex;gap:20px">Some words that wrap <b>and a second item</b></div>`,
  'a box that fits its text': `<div style="display:flex;flex-direction:column;align-items:center">${p(PROSE)}</div>`,
  'a scaled and turned parent': `<div style="transform:rotate(20deg) scale(.6)">${p(PROSE)}</div>`,
  'a zoomed parent': `<div style="zoom:1.25">${p(PROSE)}</div>`,
  Russian: p('УГАДАТЬ трудно: съешь же ещё этих мягких французских булок'),
  Hebrew: p('שלום עולם, זהו משפט (ארוך) שנמשך על פני כמה שורות של טקסט.', '', 'dir="rtl"'),
  Arabic: p('مرحبا بالعالم، هذه جُمْلَة طويلة تمتد على عدة أسطر لا تنتهي.', '', 'dir="rtl"'),
  'Hebrew in English': p('He said שלום עולם 2024 טוב, and <b>then</b> مرحبا بالعالم too.'),
  'English in Hebrew': p('הוא אמר hello big world, ואז הלך ב-2024 הביתה.', '', 'dir="rtl"'),
  // Firefox gives each letter the height of the tallest font in its text, so the comma must come from the letters' font.
  Hindi: p(
    'नमस्ते दुनिया, क्षत्रिय और श्री की हिन्दी किताब यहाँ रखी है और वहाँ नहीं।',
    'font-family:Lohit Devanagari',
  ),
  Thai: p('สวัสดีชาวโลกนี่คือประโยคภาษาไทยที่ยาวมากและไม่มีช่องว่างเลย', '', 'lang="th"'),
  Japanese: p('今日は「とても」良い天気ですね。明日も東京は晴れるでしょう。', '', 'lang="ja"'),
  'vertical text': p(PROSE, 'writing-mode:vertical-rl;height:260px'),
  emoji: p('A family 👨‍👩‍👧‍👦, a flag 🇯🇵 and a wave 👋🏽 at the cafe\u0301'),
};

export const FRAME = `width:300px;font:20px/1.4 'DejaVu Serif','DejaVu Sans'`;
