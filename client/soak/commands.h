// Seeded admin commands that suit any world. However long they go on, the world stays bounded: gas is added only
// below one atmosphere, and things are built under a few names that are used again.
#pragma once

#include "client/soak/soak.h"

void commands_start(Soak *soak); // while observers_whole_world has a replica
void commands_beat(Soak *soak);
void commands_free(Soak *soak);

bool commands_have_left_a_mark(const Soak *soak); // one that was acknowledged, and that a kill could lose
void commands_write_mark(Soak *soak);

// `to` is a JSON list. The mark goes back with the world, so it proves nothing until it has been written again.
void commands_rewind(Soak *soak, const char *to);
bool commands_are_rewinding(const Soak *soak);

// Once a killed server listens again: checks that it has every command that it acknowledged.
void commands_check_recovery(Soak *soak);
