# Each folder links only folders before it.
foreach(folder base recording confine events ptx sim sim/runtime checks/host checks/device source trace
               compile probe expect explain inspect remote run lesson check pack progress export grade scenes
               picture experiment)
  add_subdirectory(${folder})
endforeach()

# These spend their time waiting for other programs, and build in half the time like this.
foreach(name remote lesson pack progress export grade scenes)
  target_compile_options(warpglass_${name} PRIVATE ${quick_to_build})
endforeach()
