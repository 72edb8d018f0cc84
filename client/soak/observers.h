// The healthy clients. Each keeps a replica, which must match the server's hash on every frame and refuse a clone.
#pragma once

#include "client/soak/soak.h"

// Connects the first. Its first snapshot fills soak->cells, after which observers_join connects the rest.
void observers_survey(Soak *soak);
void observers_join(Soak *soak);

// A replica of the whole world; NULL while it is between servers.
const AtmosReplica *observers_whole_world(const Soak *soak);

uint32_t observers_behind(const Soak *soak, uint64_t tick); // how many lack this tick of the present server
void observers_check_streams(Soak *soak); // at the end: only rewinds changed the stream, and all follow the same one
void observers_close(Soak *soak);

// Counts and reports an error of a replica. False if it is an error of some other kind.
bool note_replica_error(Soak *soak, const char *who, const AtmosError *error);
