_atomverify_recipe(threads TOOLCHAIN host NATIVE std-atomic-ref PREBUILT OPTIONS -pthread)
