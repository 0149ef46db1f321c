// It draws base colours under one sun. It leaves out morphs, transparency, and a vertex's joints after its heaviest four.
#include "renderer.h"

#include <SDL.h>
#include <epoxy/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "hills.h"

enum { POSITION, NORMAL, UV, JOINTS, WEIGHTS };
// The hills are drawn as so many squares each way, around the focus.
enum { SQUARES = 96, SHADOW_PIXELS = 1024 };
static const float SQUARE_SIZE = 0.25f;

struct Renderer {
    SDL_Window* window;
    SDL_GLContext context;
    SinewDefinition definition;
    const SinewModel* model;
    // Of the character. The camera and the shadow are in proportion to it.
    float height;
    GLuint program, palette, shadow, shadow_target, hills, hills_buffer;
    GLuint* parts;
    // The model's images, and then a white one.
    GLuint* images;
};

static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 uv;\n"
    "layout(location = 3) in uvec4 joints;\n"
    "layout(location = 4) in vec4 weights;\n"
    "uniform samplerBuffer palette;\n"
    "uniform int first_joint, method;\n"
    "uniform mat3x4 placement;\n"
    "uniform mat3x2 uv_transform;\n"
    "uniform bool is_ground, is_shadow;\n"
    "uniform vec3 eye, target;\n"
    "uniform float aspect, height;\n"
    "out vec3 world, facing, in_sun; out vec2 texel;\n"
    "mat3x4 sinew_joint(uint index) {\n"
    "    int row = 3 * (first_joint + int(index));\n"
    "    return mat3x4(texelFetch(palette, row), texelFetch(palette, row + 1), texelFetch(palette, row + 2));\n"
    "}\n"
    "vec3 seen_along(vec3 forward, vec3 point) {\n"
    "    vec3 right = normalize(cross(forward, vec3(0, 1, 0)));\n"
    "    return point * mat3(right, cross(right, forward), forward);\n"
    "}\n"
    "void main() {\n"
    "    world = position, facing = normal, texel = uv_transform * vec3(uv, 1);\n"
    "    if (!is_ground) {\n"
    "        SinewBlend blend = sinew_begin(method, position);\n"
    "        sinew_add(blend, joints, weights);\n"
    "        mat3x4 skin = sinew_finish(blend);\n"
    "        world = sinew_position(placement, sinew_position(skin, position));\n"
    "        facing = sinew_normal(placement, sinew_normal(skin, normal));\n"
    "    }\n"
    "    in_sun = seen_along(-SUN, world - target) / (height * vec3(1.2, 1.2, 4));\n"
    "    vec3 seen = seen_along(normalize(target - eye), world - eye);\n"
    "    gl_Position = is_shadow ? vec4(in_sun, 1) : vec4(2.6 * seen.xy / vec2(aspect, 1), seen.z - 0.2, seen.z);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "uniform sampler2D image;\n"
    "uniform sampler2DShadow shadow;\n"
    "uniform vec4 color;\n"
    "uniform float cutoff;\n"
    "uniform bool is_ground, is_shadow;\n"
    "uniform vec3 target;\n"
    "in vec3 world, facing, in_sun; in vec2 texel;\n"
    "out vec4 result;\n"
    "void main() {\n"
    "    vec4 base = color * texture(image, texel);\n"
    "    if (base.a < cutoff) discard;\n"
    "    if (is_ground) base.rgb = vec3(0.2, 0.3, 0.14) * (1.0 + 0.25 * mod(floor(world.x) + floor(world.z), 2.0));\n"
    "    vec3 normal = normalize(facing);\n"
    "    bool is_near = !is_shadow && max(abs(in_sun.x), abs(in_sun.y)) < 1.0;\n"
    "    float lit = is_near ? texture(shadow, min(0.5 * in_sun + vec3(0.5, 0.5, 0.498), 1.0)) : 1.0;\n"
    "    vec3 shaded = base.rgb * (0.3 + 0.1 * normal.y + 0.8 * lit * max(dot(normal, SUN), 0.0));\n"
    "    float haze = smoothstep(5.0, 11.5, distance(world.xz, target.xz));\n"
    "    result = vec4(mix(pow(shaded, vec3(1.0 / 2.2)), vec3(0.7, 0.8, 0.9), haze), 1);\n"
    "}\n";

static void require(bool holds, const char* message) {
    if (!holds) {
        fprintf(stderr, "error: %s\n", message);
        exit(EXIT_FAILURE);
    }
}

void check(SinewStatus status) {
    require(status == SINEW_OK, sinew_last_error());
}

static void attach(GLuint program, GLenum stage, const char* library, const char* source) {
    const char* sources[] = {"#version 330\nconst vec3 SUN = vec3(0.48, 0.8, 0.36);\n", library, source};
    GLuint shader = glCreateShader(stage);
    GLint is_compiled;
    char log[1024];
    glShaderSource(shader, 3, sources, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    require(is_compiled, log);
    glAttachShader(program, shader);
}

static GLuint build_program(void) {
    char* skinning = SDL_LoadFile(SHADER_DIR "/sinew_skinning.glsl", NULL);
    require(skinning, SDL_GetError());
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, skinning, VERTEX_SHADER);
    attach(program, GL_FRAGMENT_SHADER, "", FRAGMENT_SHADER);
    SDL_free(skinning);
    glLinkProgram(program);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "palette"), 1);
    glUniform1i(glGetUniformLocation(program, "shadow"), 2);
    return program;
}

static GLuint upload(GLenum target, const void* bytes, size_t size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

static void upload_floats(GLuint attribute, const void* list, GLint floats, size_t count) {
    if (list) {
        upload(GL_ARRAY_BUFFER, list, count * (size_t)floats * sizeof(float));
        glVertexAttribPointer(attribute, floats, GL_FLOAT, false, 0, NULL);
        glEnableVertexAttribArray(attribute);
    }
}

static GLuint new_vertex_array(void) {
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    return array;
}

static GLuint upload_part(const SinewPart* part, const SinewTexture* texture) {
    GLuint array = new_vertex_array();
    upload(GL_ELEMENT_ARRAY_BUFFER, part->indices, part->index_count * sizeof(uint32_t));
    upload_floats(POSITION, part->positions, 3, part->vertex_count);
    upload_floats(NORMAL, part->normals, 3, part->vertex_count);
    upload_floats(UV, part->uvs[texture ? texture->uv_set : 0], 2, part->vertex_count);
    upload(GL_ARRAY_BUFFER, part->influences, part->vertex_count * sizeof(SinewInfluences));
    glVertexAttribIPointer(JOINTS, 4, GL_UNSIGNED_INT, sizeof(SinewInfluences), NULL);
    glVertexAttribPointer(WEIGHTS, 4, GL_FLOAT, false, sizeof(SinewInfluences), (void*)offsetof(SinewInfluences, weights));
    glEnableVertexAttribArray(JOINTS);
    glEnableVertexAttribArray(WEIGHTS);
    return array;
}

static GLuint new_texture(GLenum unit, GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(unit);
    glBindTexture(target, texture);
    return texture;
}

static GLuint upload_image(SinewImage image) {
    GLuint texture = new_texture(GL_TEXTURE0, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, (GLsizei)image.width, (GLsizei)image.height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

static void make_shadow(Renderer* renderer) {
    renderer->shadow = new_texture(GL_TEXTURE2, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, SHADOW_PIXELS, SHADOW_PIXELS, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glGenFramebuffers(1, &renderer->shadow_target);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_target);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, renderer->shadow, 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

Renderer* renderer_open(SinewDefinition definition) {
    Renderer* renderer = calloc(1, sizeof(Renderer));
    require(SDL_Init(SDL_INIT_VIDEO) == 0, SDL_GetError());
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    renderer->window = SDL_CreateWindow("Sinew in C", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 600, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    require(renderer->window && (renderer->context = SDL_GL_CreateContext(renderer->window)), SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    renderer->program = build_program();

    const SinewModel* model;
    check(sinew_definition_model(definition, &model));
    renderer->definition = definition;
    renderer->model = model;
    renderer->height = fmaxf(model->bounds[1].y, 0.1f);
    renderer->parts = calloc(model->part_count, sizeof(GLuint));
    for (size_t i = 0; i < model->part_count; i++) {
        renderer->parts[i] = upload_part(&model->parts[i], model->materials[model->parts[i].material].base_color_texture);
    }
    renderer->images = calloc(model->image_count + 1, sizeof(GLuint));
    for (size_t i = 0; i <= model->image_count; i++) {
        renderer->images[i] = upload_image(i < model->image_count ? model->images[i] : (SinewImage){1, 1, (uint8_t[]){255, 255, 255, 255}});
    }

    renderer->palette = upload(GL_TEXTURE_BUFFER, NULL, sizeof(SinewMatrix));
    new_texture(GL_TEXTURE1, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, renderer->palette);
    make_shadow(renderer);

    renderer->hills = new_vertex_array();
    renderer->hills_buffer = upload(GL_ARRAY_BUFFER, NULL, 0);
    glVertexAttribPointer(POSITION, 3, GL_FLOAT, false, sizeof(SinewHit), NULL);
    glVertexAttribPointer(NORMAL, 3, GL_FLOAT, false, sizeof(SinewHit), (void*)offsetof(SinewHit, normal));
    glEnableVertexAttribArray(POSITION);
    glEnableVertexAttribArray(NORMAL);
    glEnable(GL_DEPTH_TEST);
    return renderer;
}

void renderer_close(Renderer* renderer) {
    SDL_GL_DeleteContext(renderer->context);
    SDL_DestroyWindow(renderer->window);
    SDL_Quit();
    free(renderer->parts);
    free(renderer->images);
    free(renderer);
}

SinewVec3 renderer_eye(const Renderer* renderer, SinewVec3 focus) {
    return (SinewVec3){focus.x, focus.y + 1.05f * renderer->height, focus.z + 2 * renderer->height};
}

#define UNIFORM(name) glGetUniformLocation(renderer->program, name)

static void draw_character(const Renderer* renderer, SinewCharacter character, size_t first_joint) {
    const SinewModel* model = renderer->model;
    SinewMotion motion;
    check(sinew_character_get_motion(character, &motion));
    glUniformMatrix3x4fv(UNIFORM("placement"), 1, false, motion.matrix.rows[0]);
    glUniform1i(UNIFORM("first_joint"), (GLint)first_joint);
    for (size_t i = 0; i < model->part_count; i++) {
        const SinewPart* part = &model->parts[i];
        const SinewMaterial* material = &model->materials[part->material];
        SinewPartLook look;
        check(sinew_character_get_part_look(character, i, &look));
        if (look.is_hidden || part->topology != SINEW_TOPOLOGY_TRIANGLES) {
            continue;
        }
        SinewVec4 color = look.base_color;
        glUniform4f(UNIFORM("color"), color.x * look.tint.x, color.y * look.tint.y, color.z * look.tint.z, color.w);
        glUniform1f(UNIFORM("cutoff"), material->alpha_mode == SINEW_ALPHA_MODE_BLEND ? 0.5f : material->alpha_cutoff);
        glUniformMatrix3x2fv(UNIFORM("uv_transform"), 1, false, look.uv_transform);
        glUniform1i(UNIFORM("method"), (GLint)part->skinning);
        glBindTexture(GL_TEXTURE_2D, renderer->images[material->base_color_texture ? material->base_color_texture->image : model->image_count]);
        glBindVertexArray(renderer->parts[i]);
        glDrawElements(GL_TRIANGLES, (GLsizei)part->index_count, GL_UNSIGNED_INT, NULL);
    }
}

static void draw_hills(const Renderer* renderer, SinewVec3 focus) {
    static SinewHit strips[SQUARES][SQUARES + 1][2];
    float left = floorf(focus.x / SQUARE_SIZE) - SQUARES / 2, back = floorf(focus.z / SQUARE_SIZE) - SQUARES / 2;
    for (int row = 0; row < SQUARES; row++) {
        for (int corner = 0; corner < 2 * (SQUARES + 1); corner++) {
            strips[row][corner / 2][corner % 2] = hills_at((left + corner / 2) * SQUARE_SIZE, (back + row + corner % 2) * SQUARE_SIZE);
        }
    }
    glBindVertexArray(renderer->hills);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->hills_buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof strips, strips, GL_STREAM_DRAW);
    glUniform1i(UNIFORM("is_ground"), true);
    glUniform1f(UNIFORM("cutoff"), 0);
    for (int row = 0; row < SQUARES; row++) {
        glDrawArrays(GL_TRIANGLE_STRIP, row * 2 * (SQUARES + 1), 2 * (SQUARES + 1));
    }
    glUniform1i(UNIFORM("is_ground"), false);
}

void renderer_draw(Renderer* renderer, SinewSet set, SinewVec3 focus) {
    SinewPalettes palettes;
    check(sinew_set_palettes(set, renderer->definition, &palettes));
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(palettes.character_count * palettes.joint_count * sizeof(SinewMatrix)), palettes.matrices, GL_STREAM_DRAW);

    int width, height;
    SDL_GL_GetDrawableSize(renderer->window, &width, &height);
    SinewVec3 eye = renderer_eye(renderer, focus);
    glUniform3f(UNIFORM("eye"), eye.x, eye.y, eye.z);
    glUniform3f(UNIFORM("target"), focus.x, focus.y + 0.5f * renderer->height, focus.z);
    glUniform1f(UNIFORM("aspect"), (float)width / (float)height);
    glUniform1f(UNIFORM("height"), renderer->height);
    glClearColor(0.7f, 0.8f, 0.9f, 1);
    for (int is_shadow = 1; is_shadow >= 0; is_shadow--) {
        glActiveTexture(GL_TEXTURE2);
        glBindTexture(GL_TEXTURE_2D, is_shadow ? 0 : renderer->shadow);
        glActiveTexture(GL_TEXTURE0);
        glBindFramebuffer(GL_FRAMEBUFFER, is_shadow ? renderer->shadow_target : 0);
        glViewport(0, 0, is_shadow ? SHADOW_PIXELS : width, is_shadow ? SHADOW_PIXELS : height);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUniform1i(UNIFORM("is_shadow"), is_shadow);
        for (size_t i = 0; i < palettes.character_count; i++) {
            draw_character(renderer, palettes.characters[i], i * palettes.joint_count);
        }
    }
    draw_hills(renderer, focus);
    SDL_GL_SwapWindow(renderer->window);
}
