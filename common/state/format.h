// State format 2: how a world's exact state is laid out in bytes.
//
//     state:   records, in order of kind, though rooms and cells may come either way round
//     record:  kind, length, members
//     member:  tag, length, value
//
// Kinds, tags and lengths are whole numbers as base/bytes.h writes them. A reader finds members by tag, in any order.
// One that is absent has its default, so a release can add members and still read what was stored before. A tag that
// it does not know stops it, as going on would lose state. So never change what a number below means, or use it twice.
//
// A type is stored by its name, and so is each member of a type's own struct. No value depends on where something is in
// memory: a reference to a thing is that thing's serial. The state's hash is the sum of the hashes of its records.
#pragma once

enum { STATE_FORMAT = 2 };

typedef enum {
    RECORD_WORLD = 1,
    RECORD_GEOMETRY, // one for each block that has any
    RECORD_CELLS,    // the same
    RECORD_ROOM,
    RECORD_INDOORS_SEEDS,
    RECORD_PIPE,
    RECORD_CABLE,
    RECORD_ROCKET,
    RECORD_THING,
    RECORD_BOOKS, // from here on they are saved but not hashed
    RECORD_FLOWS,
    RECORD_LAST_TICK_FLOWS,
    RECORD_NOTICES,
    RECORD_END,
} RecordKind;

// Tags below 48, and from 96 up, are those of plain members, which plain_members.c lists for each record that has any.
enum {
    TAG_INDEX = 48, // of a room, network or rocket: they come in order
    TAG_NAME,       // text: a world's, which is not hashed, or a room's
    TAG_CONTENTS,   // an atmosphere, as contents.h has it; for a block, that of each cell after a byte of flags
    TAG_VOLUME,     // of a thing's vessel, as a compact number
    TAG_TYPE,       // a thing's, as text
    TAG_IS_MOUNTED, // empty: the thing stands in the mount of its position
    TAG_OWN,        // the members of a type's own struct: each a name, a length and a value
    TAG_OWN_UNHASHED,
    TAG_ORIGIN,  // a block's lowest cell
    TAG_MASKS,   // geometry: rock, in a room, indoors. Cells: those that are present
    TAG_VOLUMES, // the mask of a block's smaller cells, then each one's volume
    TAG_PALETTE, // the different structures in a block: each a type's name, a build state and whether it has a Thing
    TAG_MOUNTS,  // for each Mount: the mask of those occupied, of those that air passes, and each one's palette entry
    TAG_COUNT,   // of a room's cells
    TAG_ITEMS,   // a room's runs of cells along z; coordinates of seeds; flows; or a world's retired ids
    TAG_FIRE,    // of a network or vessel, if it is not 0: 1 for sparked, plus 2 for burning
    TAG_ICE,     // the mask of a block's cells with ice, then each one's set of species and their amounts
    TAG_CARRIED, // for each flow: its set of species, their amounts, and its energy
    TAG_HOLDINGS = 80, // a thing's items, reagents and held fields, as holding_records.c has them
    TAG_KNOTS = 90,    // of a world's own radiation curve: kelvins and rate for each, as doubles
    FIRST_HIGH_PLAIN_TAG = 96,
    MAX_TAGS = 128
};
