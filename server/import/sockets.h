// Where pipes and cables meet the game's devices, and where their pieces have ends. A save says neither.
// Every position is in steps of half a metre, in the prefab's own axes.
#pragma once

#include "common/fields/field.h"
#include "common/mixing/outdoors.h"

// What a socket joins. The first are the pipe ports, with the numbers of Port.
typedef enum {
    JOINS_PIPE = PORT_OWN,
    JOINS_INPUT = PORT_INPUT,
    JOINS_INPUT2 = PORT_INPUT2,
    JOINS_OUTPUT = PORT_OUTPUT,
    JOINS_OUTPUT2 = PORT_OUTPUT2,
    JOINS_POWER = PIPE_PORT_COUNT,
    JOINS_POWER_OUT,
    JOINS_DATA,
    JOINS_POWER_AND_DATA,
} Joins;

typedef unsigned PortSet; // a bit for each pipe port

// The piece at `at` joins the device if it has an end that points back against `outward`.
typedef struct {
    enum { SOCKET_NONE, SOCKET_SEEN, SOCKET_LIKELY } standing; // seen in real bases, or copied from a like prefab
    Joins joins;
    Coord at;
    Coord outward; // zero for a device that sits on its pipe
} Socket;

enum { MOST_SOCKETS = 6, USUAL_REACH_STEPS = 4, LONGEST_REACH_STEPS = 9 };

typedef struct {
    const char *pattern; // for fnmatch; the first row that matches wins
    Socket sockets[MOST_SOCKETS];
    PortSet liquid_ports, gas_ports; // those that take only one kind of pipe
    bool is_reversible;              // it works the same with its pipes exchanged
    bool burns_its_input;            // so that is the network that holds fuel
    bool is_closed;                  // whatever it takes from a pipe, it keeps
    bool limits_its_output;          // it stops at a pressure, or a level, that is set
    int reach_steps;                 // how far from its position a port may be, if more than is usual
} Layout;

const Layout *layout_for(const char *prefab); // never NULL

typedef struct {
    const char *pattern;
    uint8_t ends; // a bit for each Face
    int length;   // in steps, along the line of its two ends
} Shape;

enum { ANY_END = (1 << FACE_COUNT) - 1 };
const Shape *shape_for(const char *prefab); // never NULL; one that we do not know has ANY_END
