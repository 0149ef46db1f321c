sinew body.glb --wear coat.glb --wear hair.vrm
sinew convert body.glb --wear coat.glb --wear hair.vrm -o dressed.sinew
