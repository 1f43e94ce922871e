<GraceChangePlan graceVersion="4.0" status="applied">
  <C-DRIFT-4B4F256C-5DAA>
    <IntentSummary>The report draws the architecture rules</IntentSummary>
    <ArtifactEdits version="1">
      <Edit>
        <Action>add_dependency</Action>
        <Module>M-REPORT</Module>
        <Value>M-ARCHITECTURE</Value>
      </Edit>
    </ArtifactEdits>
    <BaselineAssertions>
      <MustExist>
        <Value>M-ARCHITECTURE</Value>
        <Value>M-REPORT</Value>
      </MustExist>
    </BaselineAssertions>
    <TargetAssertions>
      <MustLink>
        <From>M-REPORT</From>
        <To>M-ARCHITECTURE</To>
      </MustLink>
    </TargetAssertions>
    <DurableScope>
      <M-REPORT />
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
  </C-DRIFT-4B4F256C-5DAA>
</GraceChangePlan>
