// The heads of monsters, on a grid of 24.

import { disc } from "#viewer/pictures.js";

/** @import {Role} from "#viewer/recording.js" */

const SCOWL = "M6.5 11l4.3 1.6-.6 1.8-3.2-.9zm11 0l-.5 2.5-3.2.9-.6-1.8z";
const GRIN = "M8 16.3q4 1.7 8 0-1 3.2-4 3.2t-4-3.2z";

/** Those of the rulesets that ship, by id: the colour, the outline and the face. */
const KNOWN = new Map(
  Object.entries({
    rat: [
      "beast",
      "M6 3a4.5 4.5 0 00-1.2 8.8C5.5 16 9 19.5 12 22.5c3-3 6.5-6.5 7.2-10.7A4.5 4.5 0 1013.5 7h-3A4.5 4.5 0 006 3z",
      disc(9.3, 13, 1.3) + disc(14.7, 13, 1.3) + disc(12, 18.8, 1.1),
    ],
    goblin: [
      "beast-green",
      "M0 5l6 3.5a7.5 7.5 0 0112 0L24 5l-4.5 9.5a7.5 7.5 0 01-15 0z",
      SCOWL + GRIN,
    ],
    chief: [
      "beast-green",
      "M5.5 9V1L9 4.5 12 0l3 4.5L18.5 1v8L24 8l-4 7.5a8 7.5 0 01-16 0L0 8z",
      `M6.5 7h11v1.5h-11z${SCOWL}${GRIN}`,
    ],
    wolf: [
      "beast-blue",
      "M3.5 1l6 5.5h5l6-5.5.5 10 2 3.5-6.5 3.5-2.5 5h-4l-2.5-5L1 14.5 3 11z",
      `${SCOWL}M10 18.5h4l-2 2.5z`,
    ],
    hound: [
      "beast-brown",
      "M8 3.5h8q6 0 7.5 9-2 4-5 1.5Q18 22 12 22t-6.5-8q-3 2.5-5-1.5Q2 3.5 8 3.5z",
      `${disc(9, 10.5, 1.4)}${disc(15, 10.5, 1.4)}M9.5 15h5L12 18z`,
    ],
    skeleton: [
      "beast-grey",
      "M12 1.5a9.5 9 0 00-5.5 16.3V22.5h11v-4.7A9.5 9 0 0012 1.5z",
      `${disc(8, 11, 2.6)}${disc(16, 11, 2.6)}M12 13.5l1.5 3h-3zM9.5 19h1.2v3.5H9.5zm3.8 0h1.2v3.5h-1.2z`,
    ],
    cultist: [
      "beast-red",
      "M12 0q8 6 8 14l2 8.5H2L4 14q0-8 8-14z",
      `M12 7q5 3.5 5 8-2 4-5 4t-5-4q0-4.5 5-8z${disc(10, 13.8, 1.1)}${disc(14, 13.8, 1.1)}`,
    ],
    golem: [
      "beast-brown",
      "M6 2h12l1.5 6L23 9.5V20h-5v2.5H6V20H1V9.5L4.5 8z",
      "M7 8h4v2.5H7zm6 0h4v2.5h-4zM8 15h8v1.6H8z",
    ],
    chimera: [
      "beast",
      "M2 0q1 5 6 5.5L12 2l4 3.5Q21 5 22 0q2.5 6-1.5 9.5L23 14l-3.5 1.5.5 5-4.5-.5L12 24l-3.5-4-4.5.5.5-5L1 14l2.5-4.5Q-.5 6 2 0z",
      `${SCOWL}${disc(12, 8.5, 1.4)}M8.5 16.5h7l-1.2 3-1.2-1.7h-2.2l-1.2 1.7z`,
    ],
    warden: [
      "beast-blue",
      "M12 0l2 3q6.5 1.5 6.5 8.5L23 22l-8 1.5-3-2-3 2L1 22l2.5-10.5Q3.5 4.5 10 3z",
      "M6 10h12v2.6h-4.6V19h-2.8v-6.4H6z",
    ],
  }),
);

/** A designer's own monsters differ in outline and colour, and wear their symbol for a face. */
const OUTLINES = [
  "M3.5 2.5l5 3.2a9 9 0 017 0l5-3.2-.4 7.5a9 9 0 01.9 4c0 5-4 8-9 8s-9-3-9-8a9 9 0 01.9-4z",
  "M3 11a9 9.5 0 0118 0v12l-4.5-3-4.5 3-4.5-3L3 23z",
  "M12 1q2 4 6 6.5t4.5 9Q22.5 22 12 22T1.5 16.5Q2 10 6 7.5T12 1z",
  "M12 4l3-3 1 4.5L21 4l-1.5 5 4 2.5-3.5 3 2 5-5-.5-2 4-3-2.5L9 23l-2-4-5 .5 2-5-3.5-3 4-2.5L3 4l5 1.5L9 1z",
  "M0 4l7 3 1-4 3 2.5h2L16 3l1 4 7-3-1.5 13-4-1.5Q17 22 12 22t-6.5-6.5L1.5 17z",
];
const TINTS = ["beast", "beast-green", "beast-red", "beast-blue", "beast-brown", "beast-grey"];

/** @param {Role["kind"]} kind */
export function monsterLook(kind) {
  const [id, index] = kind ?? ["", 0];
  const [tint, outline, face] = KNOWN.get(id) ?? [
    TINTS[index % TINTS.length],
    OUTLINES[index % OUTLINES.length],
    "",
  ];
  return { tint, outline, face };
}
