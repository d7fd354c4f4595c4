const ring = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';
const frame = 'M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z';
const sheet = 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5';
const folder = 'M3 7a2 2 0 0 1 2-2h4l2 2.5h8a2 2 0 0 1 2 2V17a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2z';
const lens = 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5';
const tray = 'M4 16v2a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-2';

/** @type {Record<string, string>} Outlines on a grid of 24. */
const paths = {
  add: 'M12 5v14M5 12h14',
  archive: 'M3 5h18v4H3zM5 9v9a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V9M10 13h4',
  audio: 'M4 10v4M8 7v10M12 4v16M16 8v8M20 11v2',
  back: 'M20 12H4M10 6l-6 6 6 6',
  backspace: 'M9 5h10a2 2 0 0 1 2 2v10a2 2 0 0 1-2 2H9l-6-7zM12 9.5l5 5M17 9.5l-5 5',
  bell: 'M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4',
  book: 'M12 6C10 4.5 7 4 3 4.5v14c4-.5 7 0 9 1.5 2-1.5 5-2 9-1.5v-14C17 4 14 4.5 12 6zM12 6v14',
  bookmark: 'M6 4h12v17l-6-4-6 4z',
  camera: 'M3 9a2 2 0 0 1 2-2h2l2-2.5h6L17 7h2a2 2 0 0 1 2 2v9a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2zM12 9.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z',
  chart: `${ring}M12 3v9l7 5.5`,
  check: 'M5 12.5l4.5 4.5L19 7.5',
  clip: 'M19 11l-7 7a4.2 4.2 0 0 1-6-6l7.5-7.5a2.8 2.8 0 0 1 4 4L10 16a1.4 1.4 0 0 1-2-2l6.5-6.5',
  clock: `${ring}M12 7v5l3 2`,
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM15 5V4H4v11h1',
  download: `${tray}M12 4v11M7.5 11l4.5 4.5 4.5-4.5`,
  drive: 'M3 14l3-9h12l3 9v5H3zM3 14h18M17 16.5h.01',
  edit: 'M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5',
  finger: 'M5 15v-4a7 7 0 0 1 14 0v2M8.5 19.5V11a3.5 3.5 0 0 1 7 0v4c0 2 .3 3.5 1 5M12 11v10M19 16.5v.5',
  folder,
  globe: `${ring}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  grid: 'M4 4h6.5v6.5H4zM13.5 4H20v6.5h-6.5zM4 13.5h6.5V20H4zM13.5 13.5H20V20h-6.5z',
  home: 'M4 11l8-7 8 7v9h-5.5v-6h-5v6H4z',
  info: `${ring}M12 11v5.5M12 7.5h.01`,
  json: 'M9 4C6 4 7.5 12 4 12c3.5 0 2 8 5 8M15 4c3 0 1.5 8 5 8-3.5 0-2 8-5 8',
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.2 12.3L20 3.5M16.5 7l3 3',
  link: 'M10 14l4-4M8.5 11L6 13.5a3.2 3.2 0 0 0 4.5 4.5l2.5-2.5M15.5 13l2.5-2.5A3.2 3.2 0 0 0 13.5 6L11 8.5',
  list: 'M9 6h11M9 12h11M9 18h11M4.5 6h.01M4.5 12h.01M4.5 18h.01',
  lock: 'M7 11h10a2 2 0 0 1 2 2v6a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2v-6a2 2 0 0 1 2-2zM8 11V7.5a4 4 0 0 1 8 0V11M12 15v2',
  mail: 'M3 5.5h18v13H3zM3 6.5l9 7 9-7',
  menu: 'M4 7h16M4 12h16M4 17h16',
  microphone: 'M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
  more: 'M12 4.5a.8.8 0 1 0 .01 0M12 11.2a.8.8 0 1 0 .01 0M12 18a.8.8 0 1 0 .01 0',
  move: `${folder}M8.5 13h7M13 10.5l2.5 2.5-2.5 2.5`,
  next: 'M9 5l7 7-7 7',
  note: 'M7 3h11a1 1 0 0 1 1 1v16a1 1 0 0 1-1 1H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM9 3v18M12.5 8H16M12.5 12H16',
  other: sheet,
  pdf: `${sheet}M9 13h6M9 17h4`,
  people: 'M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2.5 20a6.5 5.5 0 0 1 13 0M16 5a3.3 3.3 0 0 1 0 6M18 15c2 .8 3.5 2.5 3.5 5',
  picture: `${frame}M4 16l4.5-4.5L17 20M13.5 16.5l2.5-2.5 4 4M15.5 8.5h.01`,
  previous: 'M15 5l-7 7 7 7',
  rotate: 'M20 12a8 8 0 1 1-3-6.2L20 8.5M20 3.5v5h-5',
  scan: 'M4 8V6a2 2 0 0 1 2-2h2M16 4h2a2 2 0 0 1 2 2v2M20 16v2a2 2 0 0 1-2 2h-2M8 20H6a2 2 0 0 1-2-2v-2M7 12h10',
  search: lens,
  send: 'M21 3L3 10.5l7.5 3 3 7.5zM21 3L10.5 13.5',
  settings: 'M4 7h9M19 7h1M4 17h1M11 17h9M16 4.5a2.5 2.5 0 1 0 .01 0M8 14.5a2.5 2.5 0 1 0 .01 0',
  shield: 'M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2 2 4-4',
  sort: 'M7 5v14M3.5 15.5L7 19l3.5-3.5M13 6h8M13 11h6M14 16h2',
  star: 'M12 3.5l2.6 5.5 6 .8-4.4 4.2 1.1 6-5.3-2.9L6.7 20l1.1-6-4.4-4.2 6-.8z',
  stop: 'M7 7h10v10H7z',
  table: `${frame}M4 9.5h16M4 15h16M10 9.5V20`,
  tag: 'M4 4h7.5l9 9-7.5 7.5-9-9zM8.5 8.5h.01',
  text: 'M5 6h14M5 10h14M5 14h14M5 18h8',
  tools: 'M4 20L15 9M13 7l4 4M18 3v3M16.5 4.5h3M9 4v2M8 5h2M20 13v2M19 14h2',
  trash: 'M4 7h16M9.5 7V4h5v3M6 7l1 13h10l1-13M10 11v5M14 11v5',
  upload: `${tray}M12 15V4M7.5 8.5L12 4l4.5 4.5`,
  video: `${frame}M10 9v6l5-3z`,
  warning: 'M12 4l9.5 16h-19zM12 10v4.5M12 17.3h.01',
  zoomIn: `${lens}M8 11h6M11 8v6`,
  zoomOut: `${lens}M8 11h6`,
};
const mirrored = ['back', 'next', 'previous', 'send', 'move', 'list'];

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} name */
export function icon(name) {
  const classes = mirrored.includes(name) ? 'icon mirrored' : 'icon';
  return svg('svg', { viewBox: '0 0 24 24', class: classes, 'aria-hidden': 'true' },
    svg('path', { d: paths[name] }));
}
