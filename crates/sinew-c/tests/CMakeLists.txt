# The C tests, against an installed Sinew. `scripts/test-c` builds and runs them.
cmake_minimum_required(VERSION 3.20)
project(SinewTests LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_EXTENSIONS OFF)
# Otherwise the header's own warnings would be hidden.
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Werror -g -ffp-contract=off)

find_package(Sinew 0.1 REQUIRED)
add_compile_definitions(PACKAGE_VERSION="${Sinew_VERSION}")

set(SANITIZERS -fsanitize=address,leak,undefined -fno-sanitize-recover=all CACHE STRING "")
foreach(source IN ITEMS errors.c models.c parity.c threads.cpp)
  cmake_path(GET source STEM name)
  foreach(library IN ITEMS static shared)
    add_executable(${name}-${library} ${source})
    target_compile_options(${name}-${library} PRIVATE ${SANITIZERS})
    target_link_libraries(${name}-${library} Sinew::${library} ${SANITIZERS})
  endforeach()
endforeach()
