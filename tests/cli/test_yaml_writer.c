// Whatever the YAML writer is given is read back the same.
#include "common/base/random.h"
#include "common/cli/document_parse.h"
#include "common/cli/yaml_writer.h"
#include "common/values/value_tree.h"
#include "tests/support/suite.h"

START_TEST(the_layout_is_one_line_for_each_item) {
    Text text = {0};
    Arena arena = {0};
    YamlWriter writer = {.out = &text};
    Collection thing = map_in(&arena);
    collection_put(&thing, "at", value_of_coord((Coord){-1, 0, 20}, &arena));
    collection_put_number(&thing, "On", 1e-5);
    collection_put_text(&thing, "label", "007");
    const Value planet = value_of_text("mars");
    yaml_write_setting(&writer, "planet", &planet);
    yaml_write_section(&writer, "rooms");
    yaml_write_section(&writer, "things");
    yaml_write_item(&writer, &thing.value);
    yaml_write_comment(&writer, "Chips");
    collection_put_text(&thing, "source", "yield\n\nj 0\n");
    yaml_write_item(&writer, &thing.value);
    yaml_writer_finish(&writer);
    ck_assert_str_eq(text.items, "planet: mars\n\nthings:\n"
                                 "  - {at: [-1, 0, 20], \"On\": 1.0e-05, label: \"007\"}\n"
                                 "  # Chips\n"
                                 "  - at: [-1, 0, 20]\n    \"On\": 1.0e-05\n    label: \"007\"\n"
                                 "    source: |\n      yield\n\n      j 0\n");
    list_free(&text);
    arena_free(&arena);
}
END_TEST

START_TEST(any_text_survives_as_a_value_and_is_harmless_as_a_comment) {
    static const char *const parts[] = {"\n",
                                        "\n",
                                        " ",
                                        "a",
                                        "null",
                                        "#",
                                        ": ",
                                        "- ",
                                        "\"",
                                        "\\",
                                        "\t",
                                        "\r",
                                        "\x01",
                                        "---",
                                        "...",
                                        "\xE2\x80\xA8",
                                        "\xE2\x80\xA9",
                                        "\xC2\x85",
                                        "\xEF\xBB\xBF",
                                        "\xEF\xBF\xBF",
                                        "\xF0\x9F\x98\x80"};
    for (uint64_t seed = 0; seed < 5000; seed++) {
        Text typed = {0}, text = {0};
        Arena arena = {0};
        for (uint64_t i = 0; i <= seed % 6; i++)
            text_printf(&typed, "%s", parts[scramble(seed * 8 + i) % COUNT_OF(parts)]);
        Collection thing = map_in(&arena);
        collection_put_text(&thing, "source", typed.items);
        YamlWriter writer = {.out = &text};
        yaml_write_section(&writer, "things");
        yaml_write_item(&writer, &thing.value);
        yaml_write_comment(&writer, typed.items);
        yaml_write_item(&writer, &thing.value);
        yaml_write_section(&writer, "cells");
        yaml_write_item(&writer, &thing.value);
        yaml_writer_finish(&writer);

        Document document = {0};
        Value root;
        Error error;
        ck_assert_msg(document_parse(text.items, text.count, &document, &error), "%s:\n%s", error.message, text.items);
        ck_assert(document_read(&document, &(Cursor){0}, &arena, &root, &error));
        const Value *things = value_member(&root, "things");
        ck_assert_uint_eq(things->count, 2);
        for (int i = 0; i < 2; i++) ck_assert_str_eq(value_member(&things->items[i], "source")->string, typed.items);
        document_free(&document);
        arena_free(&arena);
        list_free(&typed);
        list_free(&text);
    }
}
END_TEST

TEST_SUITE("YAML writer", the_layout_is_one_line_for_each_item,
           any_text_survives_as_a_value_and_is_harmless_as_a_comment)
