// A window that draws the hills, and a set's characters of one definition, with OpenGL 3.3.
#ifndef RENDERER_H
#define RENDERER_H

#include <sinew.h>

typedef struct Renderer Renderer;

// Ends the program with Sinew's message, unless the call worked.
void check(SinewStatus status);

Renderer* renderer_open(SinewDefinition definition);
void renderer_close(Renderer* renderer);

// The camera looks at a character that stands at `focus`.
SinewVec3 renderer_eye(const Renderer* renderer, SinewVec3 focus);
void renderer_draw(Renderer* renderer, SinewSet set, SinewVec3 focus);

#endif
