<GraceChangePlan graceVersion="4.0" status="applied">
  <C-DRIFT-AC6B6923-1153>
    <IntentSummary>A function for of_paths takes the list of paths as a snapshot</IntentSummary>
    <ArtifactEdits version="1">
      <Edit>
        <Action>add_dependency</Action>
        <Module>M-FRAMEWORKS-PYTHON</Module>
        <Value>M-REPO</Value>
      </Edit>
    </ArtifactEdits>
    <BaselineAssertions>
      <MustExist>
        <Value>M-FRAMEWORKS-PYTHON</Value>
        <Value>M-REPO</Value>
      </MustExist>
    </BaselineAssertions>
    <TargetAssertions>
      <MustLink>
        <From>M-FRAMEWORKS-PYTHON</From>
        <To>M-REPO</To>
      </MustLink>
    </TargetAssertions>
    <DurableScope>
      <M-FRAMEWORKS-PYTHON />
    </DurableScope>
    <ObservedWriteScope>
      <File>.grace/graph/main.xml</File>
    </ObservedWriteScope>
    <ImplementationPlan>
      <T-001>
        <Title>Edit the files in .grace/</Title>
        <DependsOn />
        <AcceptanceCriteria>
          <Criterion>The target assertions hold.</Criterion>
        </AcceptanceCriteria>
        <Verification>
          <Command>doubled-graph check</Command>
        </Verification>
      </T-001>
    </ImplementationPlan>
  </C-DRIFT-AC6B6923-1153>
</GraceChangePlan>
