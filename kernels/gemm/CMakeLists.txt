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

set(backends ggml-cpu-haswell ggml-cpu-alderlake ggml-cpu-skylakex ggml-cpu-icelake)
foreach(backend ${backends})
  target_sources(${backend} PRIVATE hook.cpp memory.cpp)
  foreach(set ${kernels})
    target_sources(${backend} PRIVATE $<TARGET_OBJECTS:${set}>)
  endforeach()
endforeach()

# Renames a function in one of ggml's files, for those backends only.
function(rename file from to)
  string(JOIN "$<SEMICOLON>" names ${backends})
  set_property(SOURCE ${GGML_ROOT}/src/ggml-cpu/${file} TARGET_DIRECTORY ggml-cpu-haswell APPEND
    PROPERTY COMPILE_DEFINITIONS "$<$<IN_LIST:$<TARGET_PROPERTY:NAME>,${names}>:${from}=${to}>")
endfunction()
rename(traits.cpp ggml_cpu_extra_compute_forward ggml_cpu_extra_compute_forward_upstream)
rename(traits.cpp ggml_cpu_extra_work_size ggml_cpu_extra_work_size_upstream)
rename(repack.cpp ggml_backend_buft_alloc_buffer gloss_alloc_weights)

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
