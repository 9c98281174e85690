warpglass_library(sim FOLDERS decode instructions library machine memory
                  PUBLIC warpglass_events PRIVATE warpglass_ptx)
# A register row is read as whatever type an instruction names. Arithmetic must be done just as it
# is written, and in vector lanes.
target_compile_options(warpglass_sim PRIVATE -fno-strict-aliasing -ffp-contract=off -fno-math-errno
                       -fno-trapping-math -ftree-vectorize)
