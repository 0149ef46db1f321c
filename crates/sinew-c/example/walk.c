// `walk MODEL [GRAPH]` walks a character over hills. The arrows or W, A, S and D steer, Shift runs, Space waves, and Escape ends.
#include <SDL.h>
#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hills.h"
#include "renderer.h"

// A game would ask its physics engine. Every ray points down.
static void cast(void* user, const SinewRay* rays, SinewHit* hits, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++) {
        hits[i] = hills_at(rays[i].origin.x, rays[i].origin.z);
    }
}

// The camera looks along -z.
static SinewVec3 wanted_velocity(void) {
    const Uint8* keys = SDL_GetKeyboardState(NULL);
    float x = (keys[SDL_SCANCODE_D] || keys[SDL_SCANCODE_RIGHT]) - (keys[SDL_SCANCODE_A] || keys[SDL_SCANCODE_LEFT]);
    float z = (keys[SDL_SCANCODE_S] || keys[SDL_SCANCODE_DOWN]) - (keys[SDL_SCANCODE_W] || keys[SDL_SCANCODE_UP]);
    float speed = (SDL_GetModState() & KMOD_SHIFT ? 3.5f : 1.25f) / fmaxf(1, hypotf(x, z));
    return (SinewVec3){x * speed, 0, z * speed};
}

// Gives false when the player leaves.
static bool take_input(SinewCharacter hero, SinewVec3 eye) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        SDL_Keycode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (event.type == SDL_QUIT || key == SDLK_ESCAPE) {
            return false;
        }
        // Another graph may have no such action.
        if (key == SDLK_SPACE && sinew_character_perform(hero, "wave") != SINEW_OK) {
            puts(sinew_last_error());
        }
    }
    SinewVec3 velocity = wanted_velocity();
    check(sinew_character_steer(hero, velocity, NULL));
    check(sinew_character_look_at(hero, velocity.x == 0 && velocity.z == 0 ? &eye : NULL));
    return true;
}

static int count_footfalls(SinewSet set) {
    const SinewEvent* events;
    size_t count;
    int footfalls = 0;
    check(sinew_set_events(set, &events, &count));
    for (size_t i = 0; i < count; i++) {
        footfalls += strcmp(events[i].name, "leftFoot") == 0 || strcmp(events[i].name, "rightFoot") == 0;
    }
    return footfalls;
}

int main(int count, char** arguments) {
    if (count < 2 || count > 3) {
        fputs("usage: walk MODEL [GRAPH]\n", stderr);
        return EXIT_FAILURE;
    }
    SinewLoadOptions options = sinew_default_load_options();
    options.graph_path = arguments[2];
    SinewDefinition definition;
    SinewSet set;
    SinewCharacter hero;
    check(sinew_load_file(arguments[1], &options, &definition));
    check(sinew_set_create(&set));
    check(sinew_set_spawn(set, definition, sinew_identity(), &hero));

    Renderer* renderer = renderer_open(definition);
    SinewGround ground = {cast, NULL};
    SinewVec3 focus = {0, 0, 0};
    SinewMotion motion = {0};
    int footfalls = 0;
    for (Uint64 last = SDL_GetPerformanceCounter(); take_input(hero, renderer_eye(renderer, focus));) {
        Uint64 now = SDL_GetPerformanceCounter();
        float dt = fminf((float)(now - last) / (float)SDL_GetPerformanceFrequency(), 0.1f);
        last = now;

        check(sinew_set_update(set, dt, (SinewViewer){renderer_eye(renderer, focus), NULL}, &ground));
        footfalls += count_footfalls(set);
        check(sinew_character_get_motion(hero, &motion));

        float share = 1 - expf(-6 * dt);
        focus.x += (motion.placement.translation.x - focus.x) * share;
        focus.y += (motion.placement.translation.y - focus.y) * share;
        focus.z += (motion.placement.translation.z - focus.z) * share;
        renderer_draw(renderer, set, focus);
    }
    printf("%d footfalls, to x = %.1f and z = %.1f\n", footfalls, motion.position.x, motion.position.z);

    renderer_close(renderer);
    check(sinew_set_free(set));
    check(sinew_definition_free(definition));
    return EXIT_SUCCESS;
}
