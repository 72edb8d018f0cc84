#pragma once

#include "common/cli/yaml_writer.h"
#include "server/import/base.h"

void write_things(const Base *base, YamlWriter *yaml); // the whole section
