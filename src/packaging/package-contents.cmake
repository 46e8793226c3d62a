# Read by cpack once for each generator: chooses the components of that package.
if(CPACK_GENERATOR MATCHES "DEB|RPM")
  set(own_component system)
else()
  set(own_component movable)
endif()
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 1 project)
set(CPACK_INSTALL_CMAKE_PROJECTS ${project} main / ${project} ${own_component} /)
