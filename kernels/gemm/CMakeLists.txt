# Adds Gloss's kernels to the x86 backends. Included by third_party/CMakeLists.txt.

function(add_kernels target name lanes vnni)
  add_library(${target} OBJECT kernels.cpp)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE NAME=${name} LANES=${lanes} VNNI=${vnni})
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=fast -mavx2 -mfma -mf16c ${ARGN})
endfunction()

set(avx512 -mavx512f -mavx512bw -mavx512vl -mavx512dq)
add_kernels(gloss-avx2 avx2 8 0)
add_kernels(gloss-avx512bw avx512bw 16 0 ${avx512})
add_kernels(gloss-avx512vnni avx512vnni 16 1 ${avx512} -mavx512vnni)
set(kernels gloss-avx2 gloss-avx512bw gloss-avx512vnni)

foreach(variant haswell alderlake skylakex icelake)
  set(backend ggml-cpu-${variant})
  target_sources(${backend} PRIVATE hook.cpp)
  foreach(set ${kernels})
    target_sources(${backend} PRIVATE $<TARGET_OBJECTS:${set}>)
  endforeach()
endforeach()

# Backends below AVX2 have no hook, and keep the names.
set(hooked "$<IN_LIST:$<TARGET_PROPERTY:NAME>,ggml-cpu-haswell$<SEMICOLON>ggml-cpu-alderlake$<SEMICOLON>ggml-cpu-skylakex$<SEMICOLON>ggml-cpu-icelake>")
foreach(function ggml_cpu_extra_compute_forward ggml_cpu_extra_work_size)
  set_property(SOURCE ${GGML_ROOT}/src/ggml-cpu/traits.cpp TARGET_DIRECTORY ggml-cpu-haswell
    APPEND PROPERTY COMPILE_DEFINITIONS "$<${hooked}:${function}=${function}_upstream>")
endforeach()

add_executable(kernels-test EXCLUDE_FROM_ALL kernels_test.cpp)
target_link_libraries(kernels-test ggml-base ${CMAKE_DL_LIBS} gloss-avx2 gloss-avx512bw gloss-avx512vnni)
add_dependencies(kernels-test ggml-cpu-haswell)

find_path(SIMDE simde/x86/avx512/dpbusd.h)
if(SIMDE)
  add_kernels(gloss-emulated-bw emulated_avx512bw 16 0 -DEMULATE -Wno-psabi -O1)
  add_kernels(gloss-emulated-vnni emulated_avx512vnni 16 1 -DEMULATE -Wno-psabi -O1)
  set_target_properties(gloss-emulated-bw gloss-emulated-vnni PROPERTIES EXCLUDE_FROM_ALL ON)
  target_link_libraries(kernels-test gloss-emulated-bw gloss-emulated-vnni)
  target_compile_definitions(kernels-test PRIVATE EMULATE)
endif()
