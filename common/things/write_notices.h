// Notices that name who caused them: a script and its line, a command, or a thing's own `logic`.
#pragma once

#include "common/world/world.h"

WriteOrigin current_origin(const World *world);
void append_origin(const World *world, WriteOrigin origin, Text *text);

void append_line_number(Text *text, uint32_t line);
void append_thing(const World *world, const Thing *thing, Text *text); // as in: blast_door "hatch"

// Names the housing and its script's file, if it has one.
void append_script(const World *world, const Thing *housing, Text *text);

// A script's cause is its line, whatever the line reaches. A command's is `thing`.
bool write_notice_is_new(World *world, const char *code, const Thing *thing);

// Says who has just written which field of what, and then why that matters.
__attribute__((format(printf, 5, 6))) void write_notice_add(World *world, const char *code, const Thing *thing,
                                                            Field field, const char *format, ...);

// Names the running script and its line, and then says the rest.
__attribute__((format(printf, 3, 4))) void chip_notice_add(World *world, const char *code, const char *format, ...);
