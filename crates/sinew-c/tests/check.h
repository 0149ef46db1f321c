// What the C tests share. Each runs in a folder that has the reference program's files.
#ifndef CHECK_H
#define CHECK_H

#include <sinew.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DT (1.0f / 64.0f)

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: not so: %s\n  the last error: %s\n", __FILE__, __LINE__, #condition, sinew_last_error()); \
            exit(EXIT_FAILURE); \
        } \
    } while (0)

#define OK(call) CHECK((call) == SINEW_OK)
#define FAILS(call, status, words) CHECK((call) == SINEW_ERROR_##status && strstr(sinew_last_error(), words))

static const SinewViewer ALL_ROUND = {{0, 1, 0}, NULL};

static inline SinewTransform at(float x, float y, float z) {
    SinewTransform transform = sinew_identity();
    transform.translation = (SinewVec3){x, y, z};
    return transform;
}

static inline SinewDefinition load(const char* path) {
    SinewDefinition definition;
    OK(sinew_load_file(path, NULL, &definition));
    return definition;
}

static inline const SinewModel* model_of(SinewDefinition definition) {
    const SinewModel* model;
    OK(sinew_definition_model(definition, &model));
    return model;
}

// In a new set of its own, after a third of a second.
static inline SinewCharacter lone_character(SinewDefinition definition) {
    SinewSet set;
    SinewCharacter character;
    OK(sinew_set_create(&set));
    OK(sinew_set_spawn(set, definition, sinew_identity(), &character));
    for (int frame = 0; frame < 20; frame++) {
        OK(sinew_set_update(set, DT, ALL_ROUND, NULL));
    }
    return character;
}

// The bytes end with a zero, which `size` does not count. The caller frees them.
static inline char* read_file(const char* path, size_t* size) {
    FILE* file = fopen(path, "rb");
    CHECK(file && fseek(file, 0, SEEK_END) == 0);
    *size = (size_t)ftell(file);
    char* bytes = calloc(*size + 1, 1);
    rewind(file);
    CHECK(fread(bytes, 1, *size, file) == *size);
    fclose(file);
    return bytes;
}

// A part as the CPU skins it, with the morph weights that it has. Buffers have their exact sizes, so that an overrun shows.
typedef struct Skinned {
    SinewMatrix* palette;
    float* weights;
    SinewVertices vertices;
} Skinned;

static inline Skinned skin(SinewDefinition definition, SinewCharacter character, size_t part) {
    const SinewModel* model = model_of(definition);
    size_t count = model->parts[part].vertex_count, morphs = model->parts[part].morph_target_count;
    Skinned own = {
        calloc(model->joint_count, sizeof(SinewMatrix)),
        calloc(morphs, sizeof(float)),
        {calloc(count, sizeof(SinewVec3)), calloc(count, sizeof(SinewVec3)), calloc(count, sizeof(SinewVec4)), count},
    };
    OK(sinew_character_get_palette(character, own.palette, model->joint_count));
    OK(sinew_character_get_morph_weights(character, part, own.weights, morphs));
    OK(sinew_definition_skin(definition, part, own.palette, model->joint_count, own.weights, morphs, &own.vertices));
    return own;
}

static inline void free_skinned(Skinned own) {
    free(own.palette);
    free(own.weights);
    free(own.vertices.positions);
    free(own.vertices.normals);
    free(own.vertices.tangents);
}

#endif
