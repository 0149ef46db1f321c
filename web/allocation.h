// All that meshoptimizer needs of a C++ library, which WebAssembly has none of.
#ifdef __cplusplus
#include <stdlib.h>
__attribute__((weak)) void* operator new(size_t size) {
  void* memory = malloc(size);
  if (!memory) __builtin_trap();
  return memory;
}
__attribute__((weak)) void operator delete(void* memory) noexcept { free(memory); }
#endif
