/** Strokes on a 16 by 16 grid. */
const PATHS = {
  bookmark: "M4 2.5h8v11L8 10.5l-4 3z",
  check: "M3.5 8.5l3 3 6-7",
  chevron: "M6 3.5L10.5 8 6 12.5",
  close: "M4 4l8 8M12 4l-8 8",
  collapse: "M13.5 6.5h-4v-4M9.5 6.5L14 2M2.5 9.5h4v4M6.5 9.5L2 14",
  download: "M8 2.5v8M4.5 7.5L8 11l3.5-3.5M3 13.5h10",
  edit: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3",
  expand: "M9.5 2.5h4v4M13.5 2.5L9 7M6.5 13.5h-4v-4M2.5 13.5L7 9",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  flag: "M4 14V2.5M4 3h8.5l-2 2.8 2 2.7H4",
  page: "M3.5 2h9v12h-9zM6 5.5h4M6 8h4M6 10.5h2.5",
  info: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5v.1",
  minus: "M3.5 8h9",
  moon: "M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pin: "M5 2.5h6M6.2 2.5v4L4 9.5h8l-2.2-3v-4M8 9.5V14",
  play: "M5 3l8 5-8 5z",
  plug: "M6 1.5v3M10 1.5v3M4 4.5h8v3a4 4 0 01-8 0zM8 11.5v3",
  plus: "M3.5 8h9M8 3.5v9",
  previous: "M10 3.5L5.5 8 10 12.5",
  pulse: "M1.5 9h3L6.5 3l3 10 1.5-4h3.5",
  rise: "M2 12.5h4c4 0 5.5-3 6.5-9.5M9.5 5.5l3-2.5 2 3.3",
  rerun: "M3 7.5v-1a2 2 0 012-2h8M11 2.5l2 2-2 2M13 8.5v1a2 2 0 01-2 2H3M5 9.5l-2 2 2 2",
  restart: "M3 8a5 5 0 105-5H4.5M6.5 1l-2 2 2 2",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.3 10.3L14 14",
  sidebar: "M2 3h12v10H2zM6 3v10",
  sun: "M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 1.5v1.3M8 13.2v1.3M1.5 8h1.3M13.2 8h1.3M3.4 3.4l.9.9M11.7 11.7l.9.9M3.4 12.6l.9-.9M11.7 4.3l.9-.9",
  table: "M2 3h12v10H2zM2 6.5h12M2 9.8h12M6 3v10",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.5v.1",
};

export type IconName = keyof typeof PATHS;

/** A small picture in the colour of the text around it. Screen readers skip it. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`rb-icon rb-icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
