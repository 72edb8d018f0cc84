// Writes a YAML map through libyaml, a piece at a time, so that a large one is never held as a tree:
//
//     planet: mars              yaml_write_setting
//     things:                   yaml_write_section
//       # Doors                 yaml_write_comment
//       - {type: door, ...}     yaml_write_item
//
// A value takes one line, unless it is a map with a text of several lines, which is then written as a block.
// Whatever another YAML tool might take for a number, a boolean or null is quoted.
#pragma once

#include "common/base/text.h"
#include "common/base/value.h"

#include <yaml.h>

// Start with all zeros but `out`, and end with yaml_writer_finish.
typedef struct {
    Text *out;
    int digits; // significant digits of a fraction; 0 for as many as it takes to read it back
    int width;  // where the next section's lines are folded; 0 for never

    yaml_emitter_t emitter;
    const char *unwritten_section; // a section's key waits for its first item, so that an empty one leaves no trace
    bool is_in_section, is_in_list, is_in_line;
} YamlWriter;

void yaml_write_setting(YamlWriter *writer, const char *key, const Value *value);
void yaml_write_section(YamlWriter *writer, const char *key); // a plain word, which is borrowed
void yaml_write_item(YamlWriter *writer, const Value *item);

// Any text is safe: each of its lines becomes a comment, with control characters escaped.
void yaml_write_comment(YamlWriter *writer, const char *text);

void yaml_writer_finish(YamlWriter *writer);
