#include "common/cli/why_options.h"

#include "common/cli/terminal.h"
#include "common/questions/carried.h"

WhyQuestion why_from_options(const Arguments *arguments, size_t row) {
    const WhyQuestion question = {arguments->values[row], arguments->values[row + 1]};
    size_t whys = 0;
    for (uint32_t i = 0; i < arguments->given.count; i++) whys += arguments->given.items[i].option == row;
    if (whys > 1) usage_error(arguments->usage, "--why takes one target");
    if (question.of && !question.target) usage_error(arguments->usage, "--of goes with --why");
    Measure measure;
    Error error;
    if (!measure_find(question.of, &measure, &error)) usage_error(arguments->usage, "%s", error.message);
    return question;
}

bool why_question_check(WhyQuestion question, const World *world, Error *error) {
    if (!question.target || why_check(world, question.target, question.of, error)) return true;
    return failure(error, error->code, "--why: %s", error->message);
}

bool why_question_answer(WhyQuestion question, World *world, Arena *arena, Why *why) {
    if (!question.target) return false;
    if (world_why_of(world, question.target, question.of, arena, why, NULL)) return true;
    print_line(stderr, STYLE_PLAIN, "--why: %s was removed or destroyed during the run", question.target);
    return false;
}
