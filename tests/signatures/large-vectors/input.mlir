func.func @tile(%x: tensor<128x128xf32>) -> tensor<2x2x64x64xf32> {
  %empty = tensor.empty() : tensor<2x2x64x64xf32>
  %0 = linalg.pack %x inner_dims_pos = [1, 0] inner_tiles = [64, 64] into %empty
    : tensor<128x128xf32> -> tensor<2x2x64x64xf32>
  return %0 : tensor<2x2x64x64xf32>
}
