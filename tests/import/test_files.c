// The forms that a save comes in, bad input, and the output file.
#include "server/import/save.h"
#include "tests/import/saves.h"
#include "tests/support/served.h"

#include <unistd.h>
#include <zip.h>

static const char *outpost_xml(void) { return read_whole_file(OUTPOST "/world.xml", NULL); }

// `earlier` names an entry that is no save, and comes first.
static const char *write_zip_after(const char *earlier, const char *name, const char *entry, const char *contents) {
    zip_t *archive = zip_open(temp_path(name), ZIP_CREATE | ZIP_TRUNCATE, NULL);
    ck_assert_int_ge(zip_file_add(archive, earlier, zip_source_buffer(archive, "<WorldMetaData/>", 16, 0), 0), 0);
    ck_assert_int_ge(zip_file_add(archive, entry, zip_source_buffer(archive, contents, strlen(contents), 0), 0), 0);
    ck_assert_int_eq(zip_close(archive), 0);
    return temp_path(name);
}

static const char *write_zip(const char *name, const char *entry, const char *contents) {
    return write_zip_after("world_meta.xml", name, entry, contents);
}

// Rewrites the inflated size in both of the last entry's headers.
static const char *zip_claiming(uint32_t claimed) {
    size_t size;
    char *bytes = read_whole_file(write_zip("honest.save", "world.xml", outpost_xml()), &size);
    char *local = memmem(bytes, size, "world.xml", 9);
    char *central = memmem(local + 1, size - (size_t)(local + 1 - bytes), "world.xml", 9);
    memcpy(local - 30 + 22, &claimed, sizeof claimed);
    memcpy(central - 46 + 24, &claimed, sizeof claimed);
    return write_temp_bytes("lying.save", bytes, size);
}

static void assert_refused(const char *save, const char *cause) {
    const Outcome outcome = run_program(ATMOSD, "import", save, "-o", temp_path("refused.yaml"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
    ck_assert(!file_exists(temp_path("refused.yaml")));
}

START_TEST(every_container_gives_the_same_world) {
    const char *wanted = import_path(OUTPOST "/world.xml").world;
    write_temp_file("current/autosave/older.save", "");
    const char *saves[] = {OUTPOST,
                           write_zip("current/base.save", "world.xml", outpost_xml()),
                           temp_path("current"),
                           write_zip("folder.zip", "Base/World.xml", outpost_xml()),
                           write_zip("windows.zip", "saves\\Base\\world.xml", outpost_xml()),
                           write_zip_after("Base/Backup/world.xml", "backed-up.zip", "Base/world.xml", outpost_xml()),
                           write_temp_file("bom.xml", formatted("\xEF\xBB\xBF%s", outpost_xml()))};
    const char *hash = NULL;
    for (size_t i = 0; i < COUNT_OF(saves); i++) {
        ck_assert_msg(!strcmp(import_path(saves[i]).world, wanted), "%s differs", saves[i]);
        assert_status(run_program(ATMOSD, "check", saves[i]), 0);
        hash = hash ? hash : formatted("%.17g", value_after(temp_path("base.yaml"), 9, "room-1.Pressure"));
        ck_assert_str_eq(formatted("%.17g", value_after(saves[i], 9, "room-1.Pressure")), hash);
    }
}
END_TEST

START_TEST(a_served_save_is_named_after_its_folder) {
    Served served = serve_world(OUTPOST "/world.xml", "--paused");
    assert_contains(served_ctl(&served, "get", "dump-valve.On").out, "1");
    const Outcome outcome = served_stop(&served);
    assert_contains(formatted("%s%s", outcome.out, outcome.err), "serving outpost");
}
END_TEST

START_TEST(illegal_references_become_spaces_wherever_a_chunk_ends) {
    for (size_t before_end = 0; before_end < 12; before_end++) {
        Sketch sketch = {0};
        add_thing(&sketch, "StructureGasSensor", 0, 1, 1, 1,
                  TAG("CustomName", "a&#xB;b&#0;c&#xD83D;&lt;&#233;&amp;#1;"));
        const char *xml = sketch_xml(&sketch);
        const int padding = (int)((256 << 10) - before_end - (size_t)(strstr(xml, "&#xB;") - xml));
        assert_contains(import_path(write_temp_file("world.xml", formatted("%*s%s", padding, "", xml))).world,
                        "label: \"a b c <\xC3\xA9&#1;\"");
    }
}
END_TEST

START_TEST(bad_input_names_its_cause) {
    const char *xml = outpost_xml();
    size_t size;
    const char *zip = read_whole_file(write_zip("whole.save", "world.xml", xml), &size);
    assert_refused(temp_path("absent.save"), "No such file");
    assert_refused(write_temp_file("empty.xml", ""), "the file is empty");
    assert_refused(write_temp_file("notes.txt", "rooms: []\n"), "neither a ZIP file nor XML");
    assert_refused(write_temp_file("page.xml", "<html><body/></html>"), "its root is <html>");
    assert_refused(write_temp_file("world_meta.xml", "<WorldMetaData/>"), "give the world.xml beside");
    assert_refused(write_temp_file("hollow.xml", "<WorldData/>"), "no Things, Rooms or Atmospheres");
    assert_refused(write_temp_file("entities.xml", "<!DOCTYPE a [<!ENTITY b \"c\">]><WorldData/>"), "DOCTYPE");
    assert_refused(write_temp_file("crossed.xml", "<WorldData>\n<Rooms></Things></WorldData>"),
                   "line 2: mismatched tag");
    assert_refused(write_temp_file("latin.xml", "<WorldData><WorldName>K\xFChl</WorldName></WorldData>"), "as UTF-8");
    for (size_t cut = 500; cut < strlen(xml) - 1; cut += 4001)
        assert_refused(write_temp_bytes("cut.xml", xml, cut), "truncated");
    assert_refused(write_temp_bytes("cut.save", zip, size / 2), "truncated");
    assert_refused(write_zip("other.zip", "notes.txt", "hello"), "has no world.xml");
    assert_refused(write_zip("wrapped.zip", "Base/Base.save", "PK"), "name the .save file");
    assert_refused(write_zip_after("Mars/world.xml", "two.zip", "Moon/world.xml", xml), "holds 2 saves");
    assert_refused(ATMOS_SOURCE_DIR "/docs", "the folder has no world.xml");
    assert_refused(temp_folder(), "the folder holds 2 saves");
    const Outcome run = run_program(ATMOSD, "run", temp_path("cut.xml"));
    assert_status(run, 2);
    assert_contains(run.err, "truncated");
}
END_TEST

START_TEST(limits_are_enforced) {
    const char *huge = write_temp_file("huge.xml", "<WorldData>");
    ck_assert_int_eq(truncate(huge, MAX_SAVE_BYTES + 1L), 0);
    assert_refused(huge, "past the limit of 1 GiB");
    assert_refused(zip_claiming(MAX_SAVE_BYTES + 1U), "past the limit of 1 GiB");
    assert_refused(zip_claiming(100), "the ZIP file is damaged");
    assert_refused(write_temp_file("tag.xml", formatted("<WorldData><Rooms a=\"%*s\"/></WorldData>", 12 << 20, "")),
                   "over 4 MiB");
    Text deep = {0};
    for (int i = 0; i < 200; i++) text_printf(&deep, "<WorldData>");
    assert_refused(write_temp_file("deep.xml", deep.items), "nested");
    list_free(&deep);
}
END_TEST

START_TEST(nothing_is_overwritten_unasked_and_a_save_never) {
    const char *output = write_temp_file("base.yaml", "mine"), *save = write_temp_file("save", outpost_xml());
    const Outcome refused = run_program(ATMOSD, "import", save, "-o", output);
    assert_status(refused, 2);
    assert_contains(refused.err, "--force");
    ck_assert_str_eq(read_whole_file(output, NULL), "mine");
    assert_status(run_program(ATMOSD, "import", temp_path("absent.save"), "-o", output, "--force"), 2);
    ck_assert_str_eq(read_whole_file(output, NULL), "mine");

    assert_status(run_program(ATMOSD, "import", save, "-o", save, "--force"), 2);
    const char *inner = write_temp_file("folder/world.xml", outpost_xml());
    assert_status(run_program(ATMOSD, "import", temp_path("folder"), "-o", inner, "--force"), 2);
    ck_assert(!strcmp(read_whole_file(save, NULL), outpost_xml()) &&
              !strcmp(read_whole_file(inner, NULL), outpost_xml()));

    const Outcome piped = run_with_input(ARGUMENTS(ATMOSD, "import", "/dev/stdin", "-o", "-"), outpost_xml());
    ck_assert(!strcmp(piped.out, import_path(save).world));
    assert_contains(piped.err, "Imported from game version");
}
END_TEST

START_TEST(no_player_id_reaches_the_output) {
    Sketch sketch = cabin();
    add_thing(&sketch, "Character", -2, 1, 1, 1,
              TAG("CustomName", "SomePlayer") TAG("OwnerSteamId", "76561190000000001"));
    const int housing = add_thing(&sketch, "StructureCircuitHousing", 0, 1, 1, 1,
                                  TAG("CustomName", "of 76561190000000002") TAG("OwnerSteamId", "76561190000000003"));
    add_thing(&sketch, "ItemIntegratedCircuit10", -2, 1, 1, 1,
              formatted(TAG("ParentReferenceId", "%d") TAG("SourceCode", "yield # by 76561190000000004"), housing));
    const Imported base = import_sketch(&sketch);
    assert_contains(base.world, "yield # by 0000");
    for (const char *const *text = ARGUMENTS(base.world, base.report); *text; text++) {
        assert_lacks(*text, "7656119");
        assert_lacks(*text, "SomePlayer");
    }
}
END_TEST

TEST_SUITE("import files", every_container_gives_the_same_world, a_served_save_is_named_after_its_folder,
           illegal_references_become_spaces_wherever_a_chunk_ends, bad_input_names_its_cause, limits_are_enforced,
           nothing_is_overwritten_unasked_and_a_save_never, no_player_id_reaches_the_output)
