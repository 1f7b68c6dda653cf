func.func @histogram(%bins: tensor<2x16xf32>, %at: tensor<2x5x1xi32>, %weights: tensor<2x5xf32>) -> tensor<2x16xf32> {
  %0 = "stablehlo.scatter"(%bins, %at, %weights) <{
    scatter_dimension_numbers = #stablehlo.scatter<
      inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [0],
      scatter_dims_to_operand_dims = [1], index_vector_dim = 2>
  }> ({
  ^bb0(%old: tensor<f32>, %new: tensor<f32>):
    %sum = stablehlo.add %old, %new : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) : (tensor<2x16xf32>, tensor<2x5x1xi32>, tensor<2x5xf32>) -> tensor<2x16xf32>
  return %0 : tensor<2x16xf32>
}
