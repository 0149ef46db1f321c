// Sinew gives ufbx and meshoptimizer Rust's allocator. These stand in for their own, and are never called.
#define ufbx_malloc(size) 0
#define ufbx_realloc(memory, old_size, size) 0
#define ufbx_free(memory, size) ((void)0)

#ifdef __cplusplus
#include <stdlib.h>
__attribute__((weak)) void* operator new(size_t) { __builtin_trap(); }
__attribute__((weak)) void operator delete(void*) noexcept { __builtin_trap(); }
#endif
