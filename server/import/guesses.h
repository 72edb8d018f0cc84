// What an import can be unsure of, with what can most change an answer first.
#pragma once

typedef enum {
    WEIGHT_NOTICE, // the world does not do what the game does. The world file says so too, and loading it gives a
                   // notice
    WEIGHT_GUESS,  // it can change an answer if we guessed wrongly
    WEIGHT_NOTE,
} Weight;

// X(constant, its code, its Weight, the report's heading, what a notice says after the name of the thing)
// clang-format off
#define GUESSES(X)                                                                                                     \
    X(NOT_SIMULATED, "not_simulated", NOTICE, "Not simulated, so their networks may do otherwise in the game",         \
      "is not simulated")                                                                                              \
    X(PORTABLE, "portable_machine", NOTICE, "Holding portable machines, which are only tanks here",                    \
      "holds a portable machine, which is only a tank here")                                                           \
    X(UNTRACED, "unconnected", NOTICE, "Left unconnected, because their ports could not be traced",                    \
      "is left unconnected, because its ports could not be traced")                                                    \
    X(DEAD_END, "dead_end", NOTICE, "Cut off from their outputs, which have a way out only in the game",               \
      "is cut off from its output, which has a way out only in the game")                                              \
    X(SUPPLIED, "supplied", NOTICE, "Cable networks with endless power, in place of a source that we lack",            \
      "has endless power, in place of a source that we lack")                                                          \
    X(BAD_SCRIPT, "bad_script", NOTICE, "Scripts that do not load, and are kept as comments",                          \
      "runs nothing, because its script does not load")                                                                \
    X(INNER_CHIP, "inner_chip", NOTICE, "Devices whose own chip is not run", "does not run its chip")                  \
    X(ON_MAINS, "on_mains", GUESS, "On mains, because their power cables could not be traced", "")                     \
    X(DATA_BY_USE, "data_by_use", GUESS, "Put on the data network of the chip or console that uses them", "")          \
    X(HOLDS_PRESSURE, "holds_pressure", GUESS, "Taken as finished, because they hold pressure in the save", "")        \
    X(STRONG, "strong", GUESS, "Taken as unbreakable, because they are unharmed past their limit", "")                 \
    X(BURIED, "buried", GUESS, "Sealed as terrain, because the save shows no air passing these openings", "")          \
    X(TERRAIN, "terrain", GUESS, "Sealed as terrain, because nothing built explains these faces", "")                  \
    X(PANEL_BY_PLACE, "panel_by_place", GUESS, "Unknown prefabs taken to seal the room that they bound", "")           \
    X(GATE, "gate", GUESS, "Gates taken to span more faces", "")                                                       \
    X(SHARED_FACE, "shared_face", GUESS, "Doors that never pass air, because a finished panel shares their face", "")  \
    X(NEARBY, "nearby_network", GUESS, "Connected to the pipes that end beside them", "")                              \
    X(CELL, "cell", GUESS, "On the edge between two spaces, and put in this cell", "")                                 \
    X(GENERIC, "generic", GUESS, "Not simulated, though a script reads or writes them", "")                            \
    X(ODD_GAS, "odd_gas", GUESS, "Amounts, temperatures or volumes that were brought into range", "")                  \
    X(BURST, "burst_pipe", NOTE, "Burst pipes", "")                                                                    \
    X(SHUT, "shut_valve", NOTE, "One-way valves left unconnected, because their levers are shut", "")                  \
    X(UNPOWERED, "unpowered", NOTE, "Switched on, but without power", "")                                              \
    X(OPEN_PORT, "open_port", NOTE, "Devices with a port where no pipe was found", "")                                 \
    X(LOST_PIN, "lost_pin", NOTE, "Pins left empty, because their devices are not in the save", "")
// clang-format on

typedef enum {
#define X(constant, ...) GUESS_##constant,
    GUESSES(X)
#undef X
        GUESS_KIND_COUNT
} GuessKind;

typedef struct {
    const char *code, *heading, *predicate;
    Weight weight;
} GuessWords;

extern const GuessWords guess_words[GUESS_KIND_COUNT];
