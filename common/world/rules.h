// The rules that a world can switch off, to find which of them causes something.
#pragma once

#include <stdbool.h>

typedef struct World World;

typedef enum { RULE_HEAT, RULE_PHASE_CHANGE, RULE_FIRE, RULE_DAMAGE, RULE_COUNT } Rule;
extern const char *const rule_names[RULE_COUNT];

typedef union {
    struct {
        bool heat, phase_change, fire, damage;
    };
    bool is_on[RULE_COUNT];
} Rules;

#define ALL_RULES ((Rules){.is_on = {true, true, true, true}})

static inline bool any_rule_is_on(Rules rules) {
    return rules.heat || rules.phase_change || rules.fire || rules.damage;
}

// Switching fire off puts every fire out. Ice and damage stay as they are.
void world_set_rule(World *world, Rule rule, bool on);

// Makes the next tick look at every zone, network, vessel and thing again. No result depends on this.
void world_wake_all(World *world);
