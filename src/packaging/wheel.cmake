# Run by cpack: makes the staged tree a wheel. It holds no Python module; pip puts the program in the
# environment's bin/, and the rest beside that.
set(name msprof_parse-${CPACK_PACKAGE_VERSION})
set(wheel ${CPACK_TOPLEVEL_DIRECTORY}/wheel)
set(staged ${CPACK_TEMPORARY_DIRECTORY})
file(COPY ${staged}/bin/ DESTINATION ${wheel}/${name}.data/scripts)
file(COPY ${staged}/share ${staged}/tools DESTINATION ${wheel}/${name}.data/data)
file(WRITE ${wheel}/${name}.dist-info/METADATA "Metadata-Version: 2.1
Name: msprof-parse
Version: ${CPACK_PACKAGE_VERSION}
Summary: ${CPACK_PACKAGE_DESCRIPTION_SUMMARY}
License: Apache-2.0
")
file(WRITE ${wheel}/${name}.dist-info/WHEEL "Wheel-Version: 1.0
Generator: cpack
Root-Is-Purelib: false
Tag: py3-none-${CPACK_WHEEL_OLD_PLATFORM}
Tag: py3-none-${CPACK_WHEEL_PLATFORM}
")
execute_process(COMMAND /usr/bin/python3 -m wheel pack ${wheel} --dest-dir ${CPACK_TOPLEVEL_DIRECTORY}
                COMMAND_ERROR_IS_FATAL ANY)
file(GLOB CPACK_EXTERNAL_BUILT_PACKAGES ${CPACK_TOPLEVEL_DIRECTORY}/*.whl)
