// Importing this module adds the navigation bar to the page.

const PAGES = [
  ['/', 'Swarm'],
  ['/gallery/', 'Gallery'],
  ['/busy/', 'Busy page'],
  ['/story/', 'Story'],
  ['/game/', 'Game'],
  ['/field/', 'Field'],
  ['/dashboard/', 'Dashboard'],
] as const;

const nav = document.createElement('nav');
nav.className = 'site-nav';
nav.appendChild(document.createElement('strong')).textContent = 'Tickwright';

const here = location.pathname.replace(/index\.html$/, '');
for (const [path, title] of PAGES) {
  const link = nav.appendChild(document.createElement('a'));
  link.href = path;
  link.textContent = title;
  if (path === here) link.setAttribute('aria-current', 'page');
}
document.body.prepend(nav);
