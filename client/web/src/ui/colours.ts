// The colours that tell networks apart, on the map and in lists. Each is the name of a value of the theme.

export const NETWORK_COLOURS = [
  "net0",
  "net1",
  "net2",
  "net3",
  "net4",
  "net5",
  "net6",
  "net7",
  "net8",
  "net9",
] as const;

export type NetworkColour = (typeof NETWORK_COLOURS)[number];
