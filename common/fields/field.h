// Fields: the one vocabulary of world files, the command line, the protocol and chips.
#pragma once

#include "common/gas/gas.h"

typedef enum {
#define FIELD(name, number, reading, port) FIELD_##name = (number),
#include "common/fields/fields.def"
#undef FIELD
    FIELD_COUNT,
    LOGIC_TYPE_COUNT = FIELD_CanAirPass // a chip knows only the numbers below this
} Field;

typedef struct {
    Field field;
    double value;
} FieldValue;

// The ways in which a thing can be joined to the world. The first five lead to pipe networks, and also stand for the
// endings of readings: none, Input, Input2, Output and Output2.
typedef enum {
    PORT_OWN, // its `pipe`
    PORT_INPUT,
    PORT_INPUT2,
    PORT_OUTPUT,
    PORT_OUTPUT2,
    PORT_VESSEL, // an atmosphere inside it
    PORT_CELL,   // the cell that it stands in
    PORT_POWER,
    PORT_DATA,
    PORT_COUNT
} Port;
enum { PIPE_PORT_COUNT = PORT_VESSEL };

typedef enum {
    READING_NONE,
    READING_PRESSURE,
    READING_TEMPERATURE,
    READING_TOTAL_MOLES,
    READING_VOLUME_OF_LIQUID,
    READING_COMBUSTION,
    READING_RATIO, // plus a Species
} Reading;

typedef struct {
    const char *name; // NULL for a number that the game leaves unused
    uint8_t reading, port;
} FieldInfo;

extern const FieldInfo field_table[FIELD_COUNT];

// Takes any letter case, and the old "Volatiles" for "Methane".
bool field_find(const char *name, Field *field, Error *error);

// The number that a word such as Down, Launching or Inward stands for in `field`, in any letter case.
bool field_value_of_word(Field field, const char *word, double *value, Error *error);

double sample_reading(const Sample *sample, Reading reading);
Field field_of_reading(Reading reading, Port port); // FIELD_None if no field gives it
