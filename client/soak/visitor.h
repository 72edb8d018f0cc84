// A client that misbehaves in one way, on a plain socket, and then checks that the server answered as it must.
#pragma once

#include "client/soak/scripts.h"

typedef struct Visitor Visitor;

Visitor *visitor_create(Soak *soak, VisitorKind kind, Random *random);
bool visitor_beat(Visitor *visitor); // false once it is done
VisitorKind visitor_kind(const Visitor *visitor);
void visitor_destroy(Visitor *visitor);
