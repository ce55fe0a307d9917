// Importing this module adds the navigation bar to the page.

const PAGES = [
  ['', 'Swarm'],
  ['gallery/', 'Gallery'],
  ['busy/', 'Busy page'],
  ['story/', 'Story'],
  ['game/', 'Game'],
  ['field/', 'Field'],
  ['dashboard/', 'Dashboard'],
] as const;

const nav = document.createElement('nav');
nav.className = 'site-nav';
nav.appendChild(document.createElement('strong')).textContent = 'Tickwright';

// The site may be in any folder. Each page but the first is in a folder of its own below that.
const here = location.pathname.replace(/index\.html$/, '');
const [folder = ''] = PAGES.find(([path]) => path && here.endsWith(`/${path}`)) ?? [];
for (const [path, title] of PAGES) {
  const link = nav.appendChild(document.createElement('a'));
  link.href = (folder ? '../' : './') + path;
  link.textContent = title;
  if (path === folder) link.setAttribute('aria-current', 'page');
}
document.body.prepend(nav);
