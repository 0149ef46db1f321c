sinew check hero.fbx --animations walk.bvh --all
sinew check *.glb --deny all --allow unused-joints      # in CI
