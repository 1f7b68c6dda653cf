func.func @tile(%x: tensor<128x128xf32>) -> tensor<16x16x8x8xf32> {
  %empty = tensor.empty() : tensor<16x16x8x8xf32>
  %0 = linalg.pack %x inner_dims_pos = [1, 0] inner_tiles = [8, 8] into %empty
    : tensor<128x128xf32> -> tensor<16x16x8x8xf32>
  return %0 : tensor<16x16x8x8xf32>
}
