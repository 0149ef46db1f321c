// The ground, which the game answers rays with and the renderer draws.
#ifndef HILLS_H
#define HILLS_H

#include <math.h>
#include <sinew.h>

static inline SinewHit hills_at(float x, float z) {
    const float height = 0.45f, pitch = 0.55f;
    SinewVec3 point = {x, height * sinf(pitch * x) * sinf(pitch * z), z};
    SinewVec3 normal = {-height * pitch * cosf(pitch * x) * sinf(pitch * z), 1, -height * pitch * sinf(pitch * x) * cosf(pitch * z)};
    return (SinewHit){.point = point, .normal = normal};
}

#endif
