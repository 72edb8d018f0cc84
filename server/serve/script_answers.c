#include "server/serve/script_answers.h"

#include "common/fields/field.h"
#include "common/ic10/check.h"
#include "common/ic10/literals.h"
#include "server/serve/answers.h"

#include <string.h>

static void pack_finding(msgpack_packer *packer, const Finding *finding) {
    msgpack_pack_map(packer, 3);
    pack_whole_member(packer, "line", finding->line);
    pack_text_member(packer, "code", finding->code);
    pack_text_member(packer, "text", finding->text);
}

void pack_script_check(msgpack_packer *packer, const World *world, const char *source) {
    ScriptReport report;
    const bool loads = script_check(&world->types, source, strlen(source), &report);
    msgpack_pack_map(packer, 2);
    pack_text(packer, "error");
    if (loads)
        msgpack_pack_nil(packer);
    else
        pack_finding(packer, &report.error);
    pack_text(packer, "warnings");
    msgpack_pack_array(packer, report.warnings.count);
    for (uint32_t i = 0; i < report.warnings.count; i++) pack_finding(packer, &report.warnings.items[i]);
    script_report_free(&report);
}

// NULL for a role that takes no word.
static const char *role_word(OperandRole role) {
    switch (role) {
    case ROLE_DESTINATION: return "register";
    case ROLE_VALUE:
    case ROLE_INTEGER:
    case ROLE_DEFINED: return "value";
    case ROLE_TARGET: return "line";
    case ROLE_FIELD:
    case ROLE_SLOT_FIELD: return "field";
    case ROLE_BATCH_MODE:
    case ROLE_REAGENT_MODE: return "mode";
    case ROLE_DEVICE:
    case ROLE_PIN: return "device";
    case ROLE_ID: return "id";
    case ROLE_NEW_NAME: return "name";
    case ROLE_ALIASED: return "register|device";
    case ROLE_ZERO: break;
    }
    return NULL;
}

static void pack_instructions(msgpack_packer *packer) {
    msgpack_pack_map(packer, INSTRUCTION_COUNT);
    for (size_t i = 0; i < INSTRUCTION_COUNT; i++) {
        Text operands = {0};
        for (const char *role = instruction_table[i].roles; *role; role++) {
            const char *word = role_word((OperandRole)*role);
            if (word) text_printf(&operands, "%s%s", operands.count ? " " : "", word);
        }
        pack_text_member(packer, instruction_table[i].mnemonic, operands.count ? operands.items : "");
        list_free(&operands);
    }
}

static void pack_fields(msgpack_packer *packer) {
    uint32_t count = 0;
    for (int field = 0; field < LOGIC_TYPE_COUNT; field++) count += field_table[field].name != NULL;
    msgpack_pack_array(packer, count);
    for (int field = 0; field < LOGIC_TYPE_COUNT; field++)
        if (field_table[field].name) pack_text(packer, field_table[field].name);
}

static void pack_constants(msgpack_packer *packer) {
    msgpack_pack_array(packer, literal_name_count());
    for (size_t i = 0; i < literal_name_count(); i++) {
        Text name = {0};
        literal_append_name(i, &name);
        pack_text(packer, name.items);
        list_free(&name);
    }
}

void pack_script_words(msgpack_packer *packer) {
    msgpack_pack_map(packer, 3);
    pack_text(packer, "instructions");
    pack_instructions(packer);
    pack_text(packer, "fields");
    pack_fields(packer);
    pack_text(packer, "constants");
    pack_constants(packer);
}
