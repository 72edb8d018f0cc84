// atmosd schema: prints the JSON Schema of world files.
#pragma once

int schema_main(int argc, char **argv);
