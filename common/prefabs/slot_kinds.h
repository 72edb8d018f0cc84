// What a slot may hold, and the fields of what it holds.
#pragma once

#include <stdint.h>

// X(name, word, the game's SlotClass)
#define SLOT_CLASSES(X)                                                                                                \
    X(ANY, "any", 0)                                                                                                   \
    X(HELMET, "helmet", 1)                                                                                             \
    X(SUIT, "suit", 2)                                                                                                 \
    X(BACK, "back", 3)                                                                                                 \
    X(GAS_FILTER, "gas_filter", 4)                                                                                     \
    X(GAS_CANISTER, "gas_canister", 5)                                                                                 \
    X(MOTHERBOARD, "motherboard", 6)                                                                                   \
    X(CIRCUITBOARD, "circuitboard", 7)                                                                                 \
    X(DATA_DISK, "data_disk", 8)                                                                                       \
    X(ORE, "ore", 10)                                                                                                  \
    X(PLANT, "plant", 11)                                                                                              \
    X(ENTITY, "entity", 13)                                                                                            \
    X(BATTERY, "battery", 14)                                                                                          \
    X(APPLIANCE, "appliance", 18)                                                                                      \
    X(INGOT, "ingot", 19)                                                                                              \
    X(CHIP, "chip", 26)                                                                                                \
    X(LIQUID_CANISTER, "liquid_canister", 31)                                                                          \
    X(LIQUID_BOTTLE, "liquid_bottle", 32)                                                                              \
    X(DRILL_HEAD, "drill_head", 35)                                                                                    \
    X(SCANNING_HEAD, "scanning_head", 36)                                                                              \
    X(PORTABLES, "portables", 41)                                                                                      \
    X(ROCKET_PAYLOAD, "rocket_payload", 42)

typedef enum {
    SLOT_NONE, // no slot at all
#define X(name, word, number) SLOT_##name,
    SLOT_CLASSES(X)
#undef X
        SLOT_CLASS_COUNT
} SlotClass;

typedef struct {
    const char *word;
    int game_number;
} SlotClassInfo;
extern const SlotClassInfo slot_classes[SLOT_CLASS_COUNT];

typedef enum {
#define SLOT_FIELD(name, number) SLOT_FIELD_##name = (number),
#include "common/fields/slot_fields.def"
#undef SLOT_FIELD
    SLOT_FIELD_COUNT
} SlotField;

typedef uint64_t SlotFieldSet;
#define SLOT_FIELD_BIT(name) ((SlotFieldSet)1 << SLOT_FIELD_##name)

extern const uint16_t field_of_slot_field[SLOT_FIELD_COUNT]; // the Field of the same name
SlotField slot_field_of_field(unsigned field);               // SLOT_FIELD_None if no slot has it
