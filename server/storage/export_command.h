#pragma once

int export_main(int argc, char **argv);
