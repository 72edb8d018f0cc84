#include "server/run/schema_command.h"

#include "common/cli/json.h"
#include "common/cli/options.h"
#include "server/worldfile/schema.h"

static const Usage usage = {
    .command = "atmosd schema",
    .operands = "",
    .about = "Print the JSON Schema of world files, with which editors complete and check them.",
};

int schema_main(int argc, char **argv) {
    Arguments arguments = arguments_parse(&usage, argc, argv);
    if (arguments.operands.count) usage_error(&usage, "it takes no arguments");
    arguments_free(&arguments);
    print_json(world_file_schema());
    return STATUS_OK;
}
