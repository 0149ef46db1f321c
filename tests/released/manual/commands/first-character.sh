sinew check hero.fbx --animations idle.bvh --animations walk.bvh
sinew hero.fbx --animations idle.bvh --animations walk.bvh
sinew convert hero.fbx --animations idle.bvh --animations walk.bvh --keep idle --keep walk \
  --trim idle=0.5..3 --trim walk=1.2..2.3 --zero-heading --close-loop --in-place=idle \
  --compress -o hero.sinew
sinew info hero.sinew --bones
sinew check hero.sinew --graph hero.graph.json
