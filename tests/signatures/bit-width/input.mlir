func.func @product(%a: tensor<32x64xcomplex<f32>>, %b: tensor<64x32xcomplex<f32>>,
                   %c: tensor<32x32xcomplex<f32>>) -> tensor<32x32xcomplex<f32>> {
  %0 = linalg.matmul ins(%a, %b : tensor<32x64xcomplex<f32>>, tensor<64x32xcomplex<f32>>)
    outs(%c : tensor<32x32xcomplex<f32>>) -> tensor<32x32xcomplex<f32>>
  return %0 : tensor<32x32xcomplex<f32>>
}
