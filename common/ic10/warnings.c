#include "common/ic10/warnings.h"

#include "common/ic10/compiler.h"
#include "common/ic10/names.h"

#include <string.h>
#include <strings.h>

enum { MOST_HINTS = 16 }; // looking for the nearest name is slow in a script that has thousands

#define warn(compiler, ...) report_warning(&(compiler)->program->report, (compiler)->line, __VA_ARGS__)

void warn_of_oddity(Compiler *compiler, const char *word, Literal literal) {
    if (literal.oddity == ODDITY_LOOSE_NUMERAL)
        warn(compiler, "odd_number", "the game reads \"%.60s\" as %.15g", word, literal.value);
    if (literal.oddity == ODDITY_OLD_NAME)
        warn(compiler, "old_name", "\"%s\" works here, but the game now knows it only with Methane for Volatiles",
             word);
}

static bool alias_may_serve(const Program *program, const Operand *operand) {
    if (operand->alias == NO_ID) return false;
    const Alias *alias = &program->aliases.items[operand->alias];
    return operand->role == ROLE_DEVICE || (operand->role == ROLE_PIN ? alias->ever_pin : alias->ever_register);
}

// Why a word that looks right fails, or NULL.
static const char *known_trap(const Compiler *compiler, const Statement *statement, const Operand *operand) {
    const char *word = operand_word(compiler->program, operand);
    const Name *name = name_of_word(compiler, word);
    Literal literal;
    if (operand->index == FAULT_Unknown)
        return statement->operation == DO_alias ? "what an alias stands for must start with r or d"
                                                : "there are only r0 to r17, and d0 to d5";
    if (operand->index != FAULT_IncorrectVariable && operand->index != FAULT_InvalidInteger)
        return fault_meaning(operand->index);
    if (operand->alias != NO_ID) return operand->role == ROLE_PIN ? "it names a register" : "it names a device";
    if (name && name->define_line != NO_ID && operand->role == ROLE_DEVICE)
        return "a device's id must be defined on an earlier line";
    if (name) return "a define or label cannot stand here";
    if (!strcasecmp(word, "nan")) return "the game takes nan only through a define";
    if (role_is_selector(operand->role) && literal_enum(word, &literal))
        return "write it without the part before the dot";
    if (operand->role == ROLE_VALUE && literal_selector(word, ROLE_FIELD, &literal))
        return "as a value, a field needs \"LogicType.\" in front";
    if (word[strlen(word) - 1] == ',') return "commas do not separate operands";
    if (strstr(word, "(\"")) return "HASH and STR are in capitals, and their text is not empty and has no #";
    if (literal_value(word, &literal)) return "this number cannot stand here";
    return NULL;
}

static void warn_of_fault(Compiler *compiler, const Statement *statement, const Operand *operand) {
    const char *word = operand_word(compiler->program, operand), *trap = known_trap(compiler, statement, operand);
    Nearest nearest = {.typed = word};
    const bool hints = !trap && compiler->program->report.warnings.count < MOST_HINTS;
    for (uint32_t i = 0; hints && i < compiler->names.count; i++)
        nearest_offer(&nearest, compiler->program->words.items + compiler->names.items[i].word);
    if (hints && role_is_selector(operand->role)) literal_offer_selectors(operand->role, &nearest);
    warn(compiler, "bad_operand", "\"%.60s\" raises %s when it is reached: %s%s", word, fault_name(operand->index),
         trap ? trap : "nothing has this name", nearest_hint(&nearest));
}

static void warn_of_hidden_selector(Compiler *compiler, const Operand *operand) {
    const char *word = operand_word(compiler->program, operand);
    Literal member;
    if (!name_of_word(compiler, word) || !literal_selector(word, operand->role, &member)) return;
    if (alias_may_serve(compiler->program, operand) || operand->number != member.value)
        warn(compiler, "hidden_name",
             "the script's own \"%s\" hides the game's, so this line uses the wrong number; rename it", word);
}

static void warn_of_jump(Compiler *compiler, const Statement *statement, const Operand *target) {
    const char *word = operand_word(compiler->program, target);
    const Name *name = name_of_word(compiler, word);
    const bool relative = statement->jump == JUMP_RELATIVE;
    if (relative && name && name->label_line != NO_ID && compiler->line)
        warn(compiler, "relative_label", "this jump is relative, so it goes %u lines onward and not to \"%.60s\"",
             name->label_line, word);
    if (target->form == FORM_NUMBER && target->alias == NO_ID && target->number + (relative ? compiler->line : 0) < 0)
        warn(compiler, "negative_jump", "a jump before line 0 ends the tick, and goes on as many lines after it");
    if (statement->jump == JUMP_LINK && statement->operation == DO_always && target->alias == ALIAS_RA)
        warn(compiler, "link_overwritten",
             "jal sets ra before it reads it, so this goes to the next line; use \"j ra\"");
}

void warn_of_statement(Compiler *compiler, const Statement *statement) {
    const Operand *operands = operands_of(compiler->program, statement);
    for (unsigned i = 0; i < statement->operand_count && !report_is_full(&compiler->program->report); i++) {
        const Operand *operand = &operands[i];
        if (operand->form == FORM_FAULT && !alias_may_serve(compiler->program, operand))
            warn_of_fault(compiler, statement, operand);
        if (role_is_selector(operand->role)) warn_of_hidden_selector(compiler, operand);
        if (operand->role == ROLE_TARGET) warn_of_jump(compiler, statement, operand);
    }
}
