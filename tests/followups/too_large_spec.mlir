module attributes {transform.with_named_sequence} {
  transform.named_sequence @tune(%variant: !transform.any_op {transform.readonly}) -> !transform.any_op
      attributes {iree_codegen.tuning_spec_entrypoint} {
    %matmul = transform.structured.match ops{["linalg.generic"]} in %variant : (!transform.any_op) -> !transform.any_op
    %config = transform.param.constant #iree_codegen.compilation_info<
      lowering_config = #iree_gpu.lowering_config<{
        mma_kind = #iree_gpu.mma_layout<MFMA_F32_16x16x16_F16>, promote_operands = [0, 1],
        reduction = [0, 0, 16], subgroup = [4, 4, 0], workgroup = [128, 128, 0]}>,
      translation_info = #iree_codegen.translation_info<
        pipeline = #iree_gpu.pipeline<TileAndFuse> workgroup_size = [256, 1, 1] subgroup_size = 64>
    > -> !transform.any_param
    transform.annotate %matmul "compilation_info" = %config : !transform.any_op, !transform.any_param
    transform.yield %variant : !transform.any_op
  }
}
