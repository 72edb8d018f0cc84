#pragma once

int forecast_main(int argc, char **argv);
